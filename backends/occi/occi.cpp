#include "backends/occi/occi.h"

#include <algorithm>
#include <utility>

#include "backends/in_parallel.h"
#include "backends/occi/categories.h"
#include "backends/occi/input_rules.h"
#include "backends/parameters.h"
#include "compiler/embed/library.h"
#include "compiler/model/calls.h"
#include "compiler/model/fetch_ahead.h"
#include "compiler/plan/plan.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/hashes.h"
#include "compiler/support/parallel.h"
#include "compiler/value/edit.h"
#include "compiler/value/json.h"

namespace mantus::occi {
namespace {

constexpr Warning<Symbol, Symbol> kLate{
    "occi-late-value", "'{}' of '{}' is known only at deployment, so only requests.json has it"};
constexpr Error<Symbol, Symbol> kUnknown{"unmapped-function",
                                         "OCCI needs '{}' of '{}' before deployment"};
constexpr Error<Symbol> kNoFunction{"unmapped-function",
                                    "target 'occi' cannot compute '{}' here at deployment"};
constexpr Error<Symbol, Symbol> kNoKind{"unknown-kind", "the type of '{}', '{}', is no OCCI kind"};

const Symbol kId{"id"};
const Symbol kLocation{"location"};
const Symbol kAttributes{"attributes"};

/// A UUID of version 8, which RFC 9562 leaves to such hashes of a name.
std::string uuid_of(Symbol name) {
  std::string id = sha256(name.text()).substr(0, 32);
  id[12] = '8';
  id[16] = '8';
  for (const std::size_t at : {20U, 16U, 12U, 8U}) id.insert(at, 1, '-');
  return id;
}

// The long arrays have an item a line, which keeps a large model quick to write and to compare.
std::string_view before_item(bool is_first) { return is_first ? "[\n    " : ",\n    "; }
std::string_view after_items(bool are_none) { return are_none ? "[]" : "\n  ]"; }

class Rendering {
 public:
  Rendering(const Stack& stack, Diagnostics& diags)
      : stack_(stack), diags_(diags), addresses_(stack.graph.node_slots()) {}

  std::vector<OutputFile> files() {
    constexpr std::uint32_t kManyResources = 500;
    Diagnostics of_plan;
    parallel_if(stack_.graph.node_slots() > kManyResources, 2, [&](std::size_t job) {
      if (job == 0) {
        steps_ = make_plan(stack_.graph, of_plan).steps;
        std::erase_if(steps_, [](const PlanStep& step) { return step.node->type->name == kWait; });
      } else {
        for (const Node* resource : stack_.graph.nodes()) give_address(*resource);
      }
    });
    diags_.merge(std::move(of_plan));
    std::string sent = requests();
    std::vector<OutputFile> files;
    files.push_back({"main.json", model(sent)});
    files.push_back({"requests.json", std::move(sent)});
    const auto library = builtin_library();
    const auto sender = std::ranges::find_if(
        library, [](const MemoryFile& file) { return file.path.ends_with("/occi/provision.py"); });
    files.push_back({"provision.py", std::string(sender->bytes)});
    return files;
  }

 private:
  struct Address {
    Value kind;
    Value id;
    Value location;
  };
  /// One request's text: where its body lies, and how long the whole is.
  struct Printed {
    bool is_link = false;
    bool is_action = false;
    std::size_t body_start = 0;
    std::size_t body_end = 0;
    std::size_t size = 0;
  };

  void give_address(const Node& resource) {
    if (resource.type->name == kAction || resource.type->name == kWait) return;
    Symbol& standard = kinds_[resource.type];
    if (standard.empty()) standard = standard_kind(resource.type->name);
    const Value& own = resource.get(kKind);
    const Value kind = own.is_set() ? own : Value::string(standard);
    const std::size_t mark = kind.text().rfind('#');
    if (mark == std::string_view::npos) {
      diags_.report(kNoKind, resource.origin.span, resource.name, resource.type->name)
          .help("write its whole identifier, SCHEME#TERM");
    }
    const std::string id = uuid_of(resource.name);
    std::string location = "/";
    location.append(kind.text().substr(mark + 1)).append("/").append(id);
    addresses_[resource.index] = {kind, Value::string(id), Value::string(location)};
  }

  const Address& address_of(const Value& reference) const {
    return addresses_[stack_.graph.find_node(native::named_by(reference))->index];
  }

  /// With locations for references. The calls that stay are for whoever sends the requests.
  Value located(const Value& value, Span span, Diagnostics& diags) const {
    if (!value.is_symbolic()) return value;
    return rewrite_calls(value, [&](const Value& call) {
      if (call.is_call(native::kRef)) return address_of(call).location;
      if (call.is_call(native::kFn) || call.is_call(native::kRaw)) {
        diags.report(kNoFunction, span, native::named_by(call));
      }
      if (!call.is_call(native::kAttr)) return call;
      std::vector<Value> arguments(call.arguments().begin(), call.arguments().end());
      arguments.front() = address_of(call).location;
      return Value::call(native::kAttr, arguments);
    });
  }

  Value end_of(const Value& end) const {
    if (!end.is_call(native::kRef)) return Value::map({{kLocation, end}});
    const Address& address = address_of(end);
    return Value::map({{kLocation, address.location}, {kKind, address.kind}});
  }

  /// Each call becomes `{"$function": [arguments]}`, and each map `{"$map": {...}}`.
  static Value recipe(const Value& value) {
    if (value.is_call()) {
      const Value arguments = map_children(Value::list(value.arguments()), recipe);
      return Value::map({{fmt::format("${}", value.function()), arguments}});
    }
    const Value inner = map_children(value, recipe);
    return value.is_map() ? Value::map({{"$map", inner}}) : inner;
  }

  struct Parts {
    std::vector<Entry> members;
    std::vector<Entry> attributes;
    std::vector<Entry> late_attributes;
    std::vector<Value> late_mixins;
  };

  void add_field(const Node& resource, const Assignment& field, Parts& parts,
                 Diagnostics& diags) const {
    const Symbol name = field.name;
    const bool is_end = name == kSource || name == kTarget;
    Value value = is_end ? end_of(field.value) : located(field.value, resource.origin.span, diags);
    const bool is_member =
        is_end || name == kMixins || name == kActions || name == kSummary || name == kTitle;
    if (value.is_symbolic() && (!is_member || name == kMixins) && resource.type->name != kAction) {
      diags.report(kLate, resource.origin.span, name, resource.name)
          .help("provision.py fills it in");
    }
    if (name == kMixins && value.is_symbolic()) {
      std::vector<Value> known;
      for (const Value& mixin : value.items()) {
        (mixin.is_symbolic() ? parts.late_mixins : known).push_back(recipe(mixin));
      }
      value = Value::list(known);
    }
    if (!value.is_symbolic()) {
      (is_member ? parts.members : parts.attributes).emplace_back(name, value);
    } else if (!is_member) {
      parts.late_attributes.emplace_back(name, recipe(value));
    } else {
      diags.report(kUnknown, resource.origin.span, name, resource.name)
          .help("give the inputs that it reads with -i");
    }
  }

  Parts parts_of(const Node& resource, Diagnostics& diags) const {
    Parts parts;
    parts.members.reserve(resource.properties.size() + 4);
    parts.attributes.reserve(resource.properties.size());
    if (resource.type->name == kAction) {
      parts.members.emplace_back(kAction, resource.get(kAction));
    } else {
      parts.members.emplace_back(kKind, addresses_[resource.index].kind);
      parts.members.emplace_back(kId, addresses_[resource.index].id);
      if (!resource.get(kTitle).is_set()) {
        parts.members.emplace_back(kTitle, Value::string(resource.name));
      }
    }
    for (const Assignment& field : resource.properties) {
      if (field.capability.empty() && field.value.is_present() && field.name != kKind &&
          field.name != kAction && field.name != kOn) {
        add_field(resource, field, parts, diags);
      }
    }
    if (!parts.attributes.empty()) {
      parts.members.emplace_back(kAttributes, Value::map(parts.attributes));
    }
    return parts;
  }

  Value path_of(const Node& resource) const {
    if (resource.type->name != kAction) return addresses_[resource.index].location;
    const std::string_view action = resource.get(kAction).text();
    return Value::string(fmt::format("{}?action={}", address_of(resource.get(kOn)).location.text(),
                                     action.substr(action.rfind('#') + 1)));
  }

  Printed append_request(std::string& text, const PlanStep& step, Diagnostics& diags) const {
    const Node& resource = *step.node;
    const Parts parts = parts_of(resource, diags);
    const std::size_t start = text.size();
    text.append(before_item(&step == steps_.data()));
    text.append(R"({"wave":)").append(std::to_string(step.wave));
    append_json(text.append(R"(,"name":)"), Value::string(resource.name));
    text.append(resource.type->name == kAction ? R"(,"method":"POST")" : R"(,"method":"PUT")");
    append_json(text.append(R"(,"path":)"), path_of(resource));
    text.append(R"(,"body":)");
    const std::size_t body_start = text.size() - start;
    append_json(text, Value::map(parts.members));
    const std::size_t body_end = text.size() - start;
    if (!parts.late_attributes.empty()) {
      append_json(text.append(R"(,"late_attributes":)"), Value::map(parts.late_attributes));
    }
    if (!parts.late_mixins.empty()) {
      append_json(text.append(R"(,"late_mixins":)"), Value::list(parts.late_mixins));
    }
    text += '}';
    return {resource.get(kSource).is_set(), resource.type->name == kAction, body_start, body_end,
            text.size() - start};
  }

  std::string requests() {
    std::vector<Value> inputs;
    std::vector<Entry> rules;
    for (const Parameter& parameter : parameters_of(stack_)) {
      inputs.push_back(Value::string(parameter.input->name));
      rules.emplace_back(parameter.input->name, input_rules(parameter));
      report_other_constraints(parameter, "provision.py", diags_);
    }
    std::string out = fmt::format(
        "{{\n  \"mantus_requests\": 1,\n  \"content_type\": \"application/occi+json\",\n"
        "  \"inputs\": {},\n  \"input_rules\": {},\n  \"requests\": ",
        print_json(Value::list(inputs)), print_json(Value::map(rules)));
    first_request_ = out.size();
    printed_.resize(steps_.size());
    append_in_parallel(
        out, steps_.size(), diags_, [this](std::string& text, std::size_t i, Diagnostics& diags) {
          fetch_ahead([this](std::size_t step) -> const Node& { return *steps_[step].node; },
                      steps_.size(), i);
          printed_[i] = append_request(text, steps_[i], diags);
        });
    std::vector<Entry> outputs;
    for (const Output* output : outputs_of(stack_)) {
      if (!output->value.is_present()) continue;
      outputs.emplace_back(output->name,
                           recipe(located(output->value, output->origin.span, diags_)));
    }
    out += fmt::format("{},\n  \"outputs\": {}\n}}\n", after_items(steps_.empty()),
                       print_json(Value::map(outputs)));
    return out;
  }

  /// The requests hold the bodies already, which are the costly part to print.
  void append_bodies(std::string& out, std::string_view requests, bool of_links) const {
    bool is_first = true;
    requests.remove_prefix(first_request_);
    for (const Printed& each : printed_) {
      if (!each.is_action && each.is_link == of_links) {
        out += before_item(std::exchange(is_first, false));
        out += requests.substr(each.body_start, each.body_end - each.body_start);
      }
      requests.remove_prefix(each.size);
    }
    out += after_items(is_first);
  }

  std::string model(std::string_view requests) const {
    std::string out = "{\n";
    for (const Entry& group : stack_.settings["categories"].entries()) {
      const std::span<const Value> categories = group.value.items();
      out += fmt::format("  \"{}\": ", group.name());
      for (const Value& each : categories)
        out.append(before_item(&each == categories.data())).append(print_json(each));
      out.append(after_items(categories.empty())).append(",\n");
    }
    out.reserve(out.size() + requests.size());
    append_bodies(out += "  \"resources\": ", requests, false);
    append_bodies(out += ",\n  \"links\": ", requests, true);
    out += "\n}\n";
    return out;
  }

  const Stack& stack_;
  Diagnostics& diags_;
  std::vector<Address> addresses_;  // By resource.
  std::unordered_map<const Type*, Symbol> kinds_;
  std::vector<PlanStep> steps_;
  std::vector<Printed> printed_;  // By step.
  std::size_t first_request_ = 0;
};

}  // namespace

std::vector<OutputFile> emit(const Stack& stack, Diagnostics& diags) {
  return Rendering(stack, diags).files();
}

std::string deploy(const Stack& stack, std::string_view folder) {
  return fmt::format("python3 {} URL{}\n", shell_word(fmt::format("{}/provision.py", folder)),
                     stack.graph.inputs.empty() ? "" : " --inputs FILE");
}

}  // namespace mantus::occi
