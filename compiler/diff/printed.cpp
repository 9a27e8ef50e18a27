#include "compiler/diff/printed.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/diff/outline.h"
#include "compiler/model/calls.h"
#include "compiler/support/text.h"

namespace mantus {
namespace {

constexpr std::string_view kMainTemplate = "main.yaml";
constexpr std::array<std::string_view, 5> kNamingWords{"get_resource", "get_attr", "get_param",
                                                       "Ref", "GetAtt"};

bool is_word_part(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '-';
}

// The first `count` parts of a dotted word.
std::string_view first_parts(std::string_view word, int count) {
  std::size_t end = 0;
  for (; count > 0 && end != word.npos; --count) end = word.find('.', end + 1);
  return word.substr(0, end);
}

struct Printed {
  Node* node;
  std::string_view body;
  std::string_view file;
  bool is_hcl;
};

class Reader {
 public:
  explicit Reader(const Value& settings) : rules_(settings["replacement"]) {
    stack_.settings = settings;
  }

  Stack read(const PrintedFiles& files) {
    for (const auto& [path, text] : files) {
      if (path.ends_with(".tf")) read_hcl(text);
      if (path.ends_with(".yaml")) read_yaml(path, text);
    }
    for (const Printed& each : resources_) read_fields(each);
    return std::move(stack_);
  }

 private:
  static std::string_view text_at(std::span<const Section> sections, std::string_view key) {
    const auto found = std::ranges::find_if(
        sections, [&](const Section& each) { return equal_ignoring_case(each.key, key); });
    return found != sections.end() ? found->text : "";
  }

  static std::string name_in(std::string_view file, std::string_view id) {
    return file == kMainTemplate ? std::string(id) : fmt::format("{}:{}", file, id);
  }

  void read_hcl(std::string_view text) {
    for (const Section& block : sections_of(text, true)) {
      const std::vector<std::string_view> labels = split(block.value(), "\"");
      if (block.key == "variable") {
        add_parameter(fmt::format("var.{}", labels[0]), sections_of(block.text, true));
      } else if (block.key == "locals") {
        for (const Section& each : sections_of(block.text, true))
          add_resource(fmt::format("local.{}", each.key), "local", {nullptr, block.text, {}, true});
      } else if (block.key == "provider") {
        const std::string type = fmt::format("provider.{}", labels[0]);
        add_resource(type, type, {nullptr, block.text, {}, true});
      } else if (labels.size() > 2) {
        const std::string type = fmt::format("{}{}", block.key == "data" ? "data." : "", labels[0]);
        add_resource(fmt::format("{}.{}", type, labels[2]), type, {nullptr, block.text, {}, true});
      }
    }
  }

  void read_yaml(std::string_view path, std::string_view text) {
    const std::vector<Section> top = sections_of(text, false);
    if (path == kMainTemplate) {
      for (const Section& each : sections_of(text_at(top, "parameters"), false))
        add_parameter(each.key, sections_of(each.text, false));
    }
    for (const Section& each : sections_of(text_at(top, "resources"), false)) {
      const std::vector<Section> parts = sections_of(each.text, false);
      add_resource(name_in(path, each.key), Section{{}, text_at(parts, "type")}.value(),
                   {nullptr, text_at(parts, "properties"), path, false});
    }
  }

  void add_parameter(std::string_view name, std::span<const Section> fields) {
    Input input;
    input.name = Symbol(name);
    input.value = Value::string(trim(text_at(fields, "default")));
    if (stack_.graph.inputs.find(input.name) != nullptr) return;
    known_.emplace(input.name.text(), Value::call(calls::kGetInput, {Value::string(input.name)}));
    stack_.graph.inputs.add(std::move(input));
  }

  void add_resource(std::string_view name, std::string_view type, Printed printed) {
    if (!rules_[type].is_set() || known_.contains(name)) return;
    Node node;
    node.name = Symbol(name);
    node.type = native::type(Symbol(type));
    known_.emplace(node.name.text(), native::ref(node.name));
    printed.node = &stack_.graph.add_node(std::move(node));
    resources_.push_back(printed);
  }

  void read_fields(const Printed& resource) {
    const Value& rule = rules_[resource.node->type->name];
    if (rule["passes_on"].is_true()) assign(resource, Symbol("all"), {{{}, resource.body}});
    const std::vector<Section> fields = sections_of(resource.body, resource.is_hcl);
    const std::vector<Section> lifecycle = sections_of(text_at(fields, "lifecycle"), true);
    const std::string_view ignored = text_at(lifecycle, "ignore_changes");
    for (const std::string_view kind : {"fields", "only_grows", "once_set"}) {
      for (const Value& path : rule[kind].items()) {
        if (ignored.find(path.text()) == ignored.npos)
          assign(resource, path.symbol(), follow(fields, path.text(), resource.is_hcl));
      }
    }
  }

  // A block may repeat.
  static std::vector<Section> follow(std::span<const Section> fields, std::string_view path,
                                     bool is_hcl) {
    const std::string_view key = first_parts(path, 1);
    std::vector<Section> found;
    for (const Section& field : fields) {
      if (field.key != key) continue;
      if (key == path) {
        found.push_back(field);
        continue;
      }
      std::ranges::copy(
          follow(sections_of(field.text, is_hcl), path.substr(key.size() + 1), is_hcl),
          std::back_inserter(found));
    }
    return found;
  }

  void assign(const Printed& resource, Symbol field, const std::vector<Section>& sections) {
    std::vector<Value> parts;
    for (const Section& section : sections) {
      // HCL aligns its signs with those of the neighbouring lines.
      const bool is_one_line = section.text.find('\n') == std::string_view::npos;
      parts.push_back(Value::string(is_one_line ? section.value() : trim(section.text)));
      add_named(resource, section.text, parts);
    }
    if (parts.empty()) return;
    resource.node->properties.push_back(
        {{}, field, parts.size() == 1 ? parts[0] : Value::call(calls::kConcat, parts)});
  }

  void add_named(const Printed& resource, std::string_view text, std::vector<Value>& parts) const {
    std::string_view previous;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      for (end = start; end < text.size() && is_word_part(text[end]);) ++end;
      const std::string_view word = text.substr(start, end - start);
      if (word.empty() || word == "-") continue;
      if (resource.is_hcl) {
        if (word.find('.') != word.npos)
          add_known(first_parts(word, word.starts_with("data.") ? 3 : 2), parts);
      } else if (std::ranges::count(kNamingWords, previous) != 0) {
        if (!add_known(name_in(resource.file, word), parts)) add_known(word, parts);
      } else if (text.substr(0, start).ends_with("${") && is_upper(word[0])) {
        const std::string_view id = first_parts(word, 1);
        if (!add_known(name_in(resource.file, id), parts)) add_known(id, parts);
      }
      previous = word;
    }
  }

  bool add_known(std::string_view name, std::vector<Value>& parts) const {
    const auto found = known_.find(name);
    if (found != known_.end()) parts.push_back(found->second);
    return found != known_.end();
  }

  Value rules_;
  Stack stack_;
  std::vector<Printed> resources_;
  std::unordered_map<std::string_view, Value> known_;  // The call that names each.
};

}  // namespace

Stack read_printed(const PrintedFiles& files, const Value& settings) {
  return Reader(settings).read(files);
}

}  // namespace mantus
