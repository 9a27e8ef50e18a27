#include "compiler/diff/printed.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>
#include <unordered_set>
#include <utility>

#include "compiler/diff/inventory.h"
#include "compiler/diff/outline.h"
#include "compiler/imply/ordering.h"
#include "compiler/support/text.h"

namespace mantus {
namespace {

constexpr std::string_view kMainTemplate = "main.yaml";
constexpr std::string_view kComposeFile = "compose.yaml";
constexpr std::string_view kClaim = "PersistentVolumeClaim";
constexpr std::string_view kNestedStacks = "stacks/";
constexpr std::string_view kOutputs = ".Outputs.";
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

// An address crosses the boundary of a nested stack as `WebPrivateIp`, and is then that of `Web`.
std::string_view owner_of_address(std::string_view word) {
  for (const std::string_view attribute : {"PrimaryPrivateIpAddress", "PrivateIp"}) {
    if (word.ends_with(attribute)) return word.substr(0, word.size() - attribute.size());
  }
  return word;
}

struct Printed {
  std::string name;
  std::string type;
  std::string_view body;
  std::string_view file;  ///< Empty in HCL, whose files have one set of names.

  bool is_hcl() const { return file.empty(); }
};

class Reader {
 public:
  explicit Reader(const Value& settings) : rules_(settings["replacement"]) {}

  std::string read(const PrintedFiles& files) {
    for (const auto& [path, text] : files) {
      if (path.ends_with(".tf")) {
        read_hcl(text);
      } else if (path == kComposeFile) {
        read_compose(text);
      } else if (path == kMainTemplate && rules_[kClaim].is_set()) {
        for (const std::string_view object : split(text, "\n---")) read_object(object);
      } else if (path.ends_with(".yaml")) {
        read_yaml(path, text);
      }
    }
    for (const Printed& each : resources_) write_resource(each);
    return std::move(out_);
  }

 private:
  static std::string_view text_at(std::span<const Section> sections, std::string_view key) {
    const auto found = std::ranges::find_if(
        sections, [&](const Section& each) { return equal_ignoring_case(each.key, key); });
    return found != sections.end() ? found->text : "";
  }

  // CloudFormation's ids are unique over all its nested stacks, which shows a move between them.
  static std::string name_in(std::string_view file, std::string_view id) {
    return file == kMainTemplate || file.starts_with(kNestedStacks)
               ? std::string(id)
               : fmt::format("{}:{}", file, id);
  }

  void read_hcl(std::string_view text) {
    for (const Section& block : sections_of(text, true)) {
      const std::vector<std::string_view> labels = split(block.value(), "\"");
      if (block.key == "variable") {
        add_parameter(fmt::format("var.{}", labels[0]), sections_of(block.text, true));
      } else if (block.key == "locals") {
        for (const Section& each : sections_of(block.text, true))
          add_resource({fmt::format("local.{}", each.key), "local", block.text, {}});
      } else if (block.key == "provider") {
        const std::string type = fmt::format("provider.{}", labels[0]);
        add_resource({type, type, block.text, {}});
      } else if (labels.size() > 2) {
        const std::string type = fmt::format("{}{}", block.key == "data" ? "data." : "", labels[0]);
        add_resource({fmt::format("{}.{}", type, labels[2]), type, block.text, {}});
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
      add_resource({name_in(path, each.key),
                    std::string(Section{{}, text_at(parts, "type")}.value()),
                    text_at(parts, "properties"), path});
    }
  }

  void read_compose(std::string_view text) {
    const std::size_t start = text.find("\nvolumes:\n");
    if (start == text.npos) return;
    for (const Section& each : sections_of(sections_of(text.substr(start), false)[0].text, false))
      add_resource({std::string(each.key), "volume", each.text, kComposeFile});
  }

  static std::string_view value_at(std::span<const Section> fields, std::string_view path) {
    const std::vector<Section> found = follow(fields, path, false);
    return found.empty() ? "" : found[0].value();
  }

  // A StatefulSet's templates count as claims, so that a move from one form to the other shows.
  void read_object(std::string_view text) {
    const std::size_t kind_at = text.find("\nkind: ");
    if (kind_at == text.npos) return;
    const std::string_view kind = Section{{}, text.substr(text.find(' ', kind_at))}.value();
    if (kind != kClaim && kind != "StatefulSet") return;
    const std::vector<Section> fields = sections_of(text, false);
    const std::string_view space = value_at(fields, "metadata.namespace");
    const std::string name =
        fmt::format("{}{}{}", space, space.empty() ? "" : "/", value_at(fields, "metadata.name"));
    if (kind == kClaim) return add_resource({name, std::string(kClaim), text, kMainTemplate});
    for (const Section& list : follow(fields, "spec.volumeClaimTemplates", false)) {
      for (const Section& item : sections_of(list.text, false)) {
        // Its first key stands on the line of the dash.
        const std::string& claim = items_.emplace_back(fmt::format("\n     {}", item.text));
        add_resource(
            {fmt::format("{}/{}", name, value_at(sections_of(claim, false), "metadata.name")),
             std::string(kClaim), claim, kMainTemplate});
      }
    }
  }

  void add_parameter(std::string_view name, std::span<const Section> fields) {
    if (known_.emplace(name).second)
      out_ +=
          fmt::format("parameter {} {}\n", name, inventory_word(trim(text_at(fields, "default"))));
  }

  void add_resource(Printed printed) {
    if (rules_[printed.type].is_set() && known_.insert(printed.name).second)
      resources_.push_back(std::move(printed));
  }

  void write_resource(const Printed& resource) {
    out_ += fmt::format("resource {} {}", resource.name, resource.type);
    if (resource.file.starts_with(kNestedStacks)) out_.append(" ").append(resource.file);
    out_ += '\n';
    const Value& rule = rules_[resource.type];
    const std::vector<Section> fields = sections_of(resource.body, resource.is_hcl());
    if (rule["passes_on"].is_true()) return write_whole(resource, fields, rule["expected"]);
    const std::vector<Section> lifecycle = sections_of(text_at(fields, "lifecycle"), true);
    const std::string_view ignored = text_at(lifecycle, "ignore_changes");
    for (const std::string_view kind : {"fields", "only_grows", "once_set"}) {
      for (const Value& path : rule[kind].items()) {
        if (ignored.find(path.text()) == ignored.npos)
          write_field(resource, path.text(), follow(fields, path.text(), resource.is_hcl()));
      }
    }
  }

  // Each change counts, and those that a build expects have to be told from the others.
  void write_whole(const Printed& resource, std::span<const Section> fields,
                   const Value& expected) {
    std::vector<std::string_view> apart;
    for (const Value& path : expected.items()) {
      const std::vector<Section> found = follow(fields, path.text(), resource.is_hcl());
      write_field(resource, path.text(), found);
      for (const Section& each : found) apart.emplace_back(each.key.begin(), each.text.end());
    }
    std::ranges::sort(apart, {}, &std::string_view::data);
    std::string rest;
    const char* from = resource.body.data();
    for (const std::string_view part : apart) {
      rest += trim({from, part.data()});
      from = part.end();
    }
    rest += trim({from, resource.body.end()});
    // HCL aligns its signs with those of the neighbouring lines.
    if (resource.is_hcl())
      rest.erase(
          std::ranges::unique(rest, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
          rest.end());
    write_field(resource, "content", {{{}, rest}});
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

  void write_field(const Printed& resource, std::string_view field,
                   const std::vector<Section>& sections) {
    if (sections.empty()) return;
    std::string text;
    std::set<std::string> named;
    for (const Section& section : sections) {
      const bool is_one_line = section.text.find('\n') == std::string_view::npos;
      text += is_one_line ? section.value() : trim(section.text);
      add_named(resource, section.text, named);
    }
    out_.append(" ").append(field).append(" ").append(inventory_word(text));
    for (const std::string& name : named) out_.append(" ").append(name);
    out_ += '\n';
    // Another node's dependency puts this into a script, so that change is none of the server's
    // own.
    if (text.find(announcement_) != text.npos)
      out_.append(" ").append(field).append(".list_for_dependents 1\n");
  }

  void add_named(const Printed& resource, std::string_view text,
                 std::set<std::string>& named) const {
    const auto add = [&](std::string name) {
      const bool is_known = known_.contains(name);
      if (is_known) named.insert(std::move(name));
      return is_known;
    };
    std::string_view previous;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      for (end = start; end < text.size() && is_word_part(text[end]);) ++end;
      std::string_view word = text.substr(start, end - start);
      if (word.empty() || word == "-") continue;
      const bool is_argument = std::ranges::count(kNamingWords, std::exchange(previous, word)) != 0;
      if (resource.is_hcl()) {
        if (word.find('.') != word.npos)
          add(std::string(first_parts(word, word.starts_with("data.") ? 3 : 2)));
      } else if (is_argument || (text.substr(0, start).ends_with("${") && is_upper(word[0]))) {
        if (const std::size_t at = word.find(kOutputs); at != word.npos)
          word.remove_prefix(at + kOutputs.size());
        if (!is_argument) word = first_parts(word, 1);
        if (!add(name_in(resource.file, word)) && !add(std::string(word)))
          add(std::string(owner_of_address(word)));
      }
    }
  }

  Value rules_;
  std::string announcement_ = fmt::format("announce {}", kReadyPort);
  std::string out_{kInventoryHeader};
  std::vector<Printed> resources_;
  std::deque<std::string> items_;          // The bodies of those that are items of a list.
  std::unordered_set<std::string> known_;  // Resources and parameters.
};

}  // namespace

std::string take_inventory(const PrintedFiles& files, const Value& settings) {
  return Reader(settings).read(files);
}

}  // namespace mantus
