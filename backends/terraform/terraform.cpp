#include "backends/terraform/terraform.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "backends/parameters.h"
#include "backends/printing.h"
#include "backends/terraform/hcl.h"
#include "compiler/model/calls.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

constexpr Error<Symbol> kBadType{"bad-native-type", "'{}' cannot be a Terraform type"};

constexpr std::string_view kData = "data.";
constexpr std::string_view kProvider = "provider.";
const Symbol kLocal{"local"};
const Symbol kValue{"value"};

std::string variable_id(Symbol name) {
  constexpr std::array kReserved{"source",     "version", "providers", "count",    "for_each",
                                 "depends_on", "locals",  "lifecycle", "provider", "_"};
  const std::string id = snake_id(name);
  return std::ranges::find(kReserved, id) != kReserved.end() ? id + "_input" : id;
}

Value raw(std::string_view text) { return Value::call(native::kRaw, {Value::string(text)}); }

bool is_local(std::string_view address) { return address.starts_with("local."); }

/// `aws_ami` for both `aws_ami` and `data.aws_ami`.
std::string_view bare_type(const Type& type) {
  const std::string_view name = type.name.text();
  return name.substr(name.find('.') + 1);
}

class Printer {
 public:
  Printer(const Stack& stack, Diagnostics& diags)
      : stack_(stack),
        diags_(diags),
        hcl_(printer_into(out_)),
        resources_(in_print_order(stack.graph)) {
    IdSpace ids(diags);
    ids.reserve(resources_.size());
    std::string address;
    for (const Node* resource : resources_) {
      address.assign(resource->type->name.text()).append(".").append(snake_id(resource->name));
      addresses_[resource->name] = ids.claim(address, resource->name, resource->origin);
    }
    for (const Type* type : stack.graph.node_types()) check_type(*type);
  }

  std::vector<OutputFile> print() {
    std::vector<OutputFile> files;
    const auto write = [&](const char* path, void (Printer::*content)()) {
      out_.clear();
      append_banner(out_);
      const std::size_t empty_size = out_.size();
      (this->*content)();
      if (out_.size() != empty_size) files.push_back({path, std::move(out_)});
    };
    write("main.tf", &Printer::print_resources);
    write("outputs.tf", &Printer::print_outputs);
    write("variables.tf", &Printer::print_variables);
    write("versions.tf", &Printer::print_providers);
    return files;
  }

 private:
  void check_type(const Type& type) {
    const std::string_view name = type.name.text();
    const std::string_view bare = bare_type(type);
    const bool has_known_kind =
        bare == name || name.starts_with(kData) || name.starts_with(kProvider);
    if (has_known_kind && snake_id(Symbol(bare)) == bare) return;
    for (const Node* resource : stack_.graph.nodes_of(type.identity)) {
      diags_.report(kBadType, resource->origin.span, type.name)
          .help("write it as aws_instance, data.aws_ami or provider.aws");
    }
  }

  std::span<const Value> name(std::string& out, const Value& call) const {
    if (call.is_call(calls::kGetInput)) {
      out.append("var.").append(variable_id(native::named_by(call)));
    } else {
      const std::string_view address = addresses_.get(native::named_by(call));
      out += address;
      if (call.is_call(native::kRef) && !is_local(address)) out += ".id";
    }
    return call.arguments().subspan(1);
  }

  std::vector<Entry> body_of(const Node& resource) const {
    std::vector<Entry> fields;
    fields.reserve(resource.properties.size());
    for (const Assignment& field : resource.properties) {
      if (field.capability.empty() || field.name != native::kDependsOn) {
        fields.emplace_back(field.name, field.value);
        continue;
      }
      std::vector<Value> needed;
      for (const Value& ref : field.value.items()) {
        const std::string_view address = addresses_.get(native::named_by(ref));
        if (!is_local(address)) needed.push_back(raw(address));
      }
      if (!needed.empty()) fields.emplace_back(field.name, Value::list(needed));
    }
    return fields;
  }

  void print_resources() {
    std::vector<const Node*> printed = resources_;
    std::erase_if(printed,
                  [](const Node* each) { return each->type->name.text().starts_with(kProvider); });
    if (!printed.empty()) out_ += '\n';
    append_resources(out_, printed, 0, diags_,
                     [this](std::string& text, const Node& resource, Diagnostics&) {
                       append_resource(text, resource);
                     });
  }

  void append_resource(std::string& text, const Node& resource) const {
    HclPrinter hcl = printer_into(text);
    const std::string_view type = resource.type->name.text();
    const std::string_view id = addresses_.get(resource.name).substr(type.size() + 1);
    if (resource.type->name == kLocal) {
      hcl.block("locals", std::array{Entry(std::string(id) + "=", resource.get(kValue))});
      return;
    }
    thread_local std::string head;
    head.assign(type.starts_with(kData) ? "data \"" : "resource \"");
    head.append(bare_type(*resource.type)).append("\" \"").append(id).append("\"");
    hcl.block(head, body_of(resource));
  }

  HclPrinter printer_into(std::string& text) const {
    return {text, [this](std::string& out, const Value& call) { return name(out, call); }};
  }

  void print_providers() {
    std::set<std::string_view> used;
    for (const Type* type : stack_.graph.node_types()) {
      used.insert(bare_type(*type).substr(0, bare_type(*type).find('_')));
    }
    std::vector<Entry> required;
    for (const std::string_view provider : used) {
      const Value& source = stack_.settings["providers"][provider];
      if (source.is_set()) required.emplace_back(std::string(provider) + "=", source);
    }
    const Value& version = stack_.settings["required_version"];
    out_ += '\n';
    hcl_.block(
        "terraform",
        map_of_set({{"required_version", version.is_set() ? version : Value::string(">= 1.3")},
                    {"required_providers", required.empty() ? Value() : Value::map(required)}})
            .entries());
    for (const Node* resource : resources_) {
      if (!resource->type->name.text().starts_with(kProvider)) continue;
      out_ += '\n';
      hcl_.block(fmt::format("provider \"{}\"", bare_type(*resource->type)), body_of(*resource));
    }
  }

  std::string spelt(const Value& value) {
    std::string text;
    HclPrinter(text, nullptr).expression(value);
    return text;
  }

  Value validations_of(const Parameter& parameter, const std::string& variable) {
    std::vector<Value> all;
    const auto add = [&](const std::string& condition, const std::string& rule) {
      all.push_back(
          Value::map({{"condition", raw(condition)},
                      {"error_message", Value::string(fmt::format("It has to {}.", rule))}}));
    };
    const auto bound = [&](const Value& limit, std::string_view subject, std::string_view relation,
                           std::string_view words) {
      if (!limit.is_set()) return;
      add(fmt::format("{} {} {}", subject, relation, spelt(limit)),
          fmt::format("{} {}", words, spelt(limit)));
    };
    if (parameter.allowed.is_set()) {
      add(fmt::format("contains({}, {})", spelt(parameter.allowed), variable),
          fmt::format("be one of {}", parameter.allowed));
    }
    bound(parameter.least, variable, ">=", "be at least");
    bound(parameter.most, variable, "<=", "be at most");
    bound(parameter.shortest, fmt::format("length({})", variable), ">=", "be no shorter than");
    bound(parameter.longest, fmt::format("length({})", variable), "<=", "be no longer than");
    for (const std::string_view pattern : parameter.patterns) {
      add(fmt::format("can(regex({}, {}))", spelt(Value::string(pattern)), variable),
          fmt::format("match {}", pattern));
    }
    return all.empty() ? Value() : Value::list(all);
  }

  void print_variables() {
    constexpr std::array kTypes{"string", "number", "bool", "list(string)", "any"};
    IdSpace ids(diags_);
    for (const Parameter& parameter : parameters_of(stack_)) {
      const Input& input = *parameter.input;
      const std::string id = variable_id(input.name);
      ids.claim(id, input.name, input.origin);
      report_other_constraints(parameter, "Terraform", diags_);
      const Value body =
          map_of_set({{"description", description_of(input.definition.description)},
                      {"type", raw(kTypes.at(static_cast<std::size_t>(parameter.kind)))},
                      {"default=", parameter.fallback},
                      {"sensitive", input.sensitive ? Value::boolean(true) : Value()},
                      {"validation", validations_of(parameter, "var." + id)}});
      out_ += '\n';
      hcl_.block(fmt::format("variable \"{}\"", id), body.entries());
    }
  }

  void print_outputs() {
    IdSpace ids(diags_);
    for (const Output* output : outputs_of(stack_)) {
      const std::string id = snake_id(output->name);
      ids.claim(id, output->name, output->origin);
      const Value body = map_of_set(
          {{"description", description_of(output->description)},
           {"value=", output->value.is_set() ? output->value : Value::null()},
           {"sensitive", output->value.is_sensitive() ? Value::boolean(true) : Value()}});
      out_ += '\n';
      hcl_.block(fmt::format("output \"{}\"", id), body.entries());
    }
  }

  const Stack& stack_;
  Diagnostics& diags_;
  std::string out_;
  HclPrinter hcl_;
  std::vector<const Node*> resources_;
  SymbolTable<std::string_view> addresses_;
};

}  // namespace

std::vector<OutputFile> emit_terraform(const Stack& stack, Diagnostics& diags) {
  return Printer(stack, diags).print();
}

std::string deploy_terraform(const Stack& stack, std::string_view folder) {
  std::string command =
      fmt::format("cd {} && terraform init && terraform apply", shell_word(folder));
  std::string_view lead = "  # it asks for";
  for (const Parameter& parameter : parameters_of(stack)) {
    if (parameter.fallback.is_set()) continue;
    command += fmt::format("{} {}", std::exchange(lead, ","), variable_id(parameter.input->name));
  }
  return command + "\n";
}

}  // namespace mantus
