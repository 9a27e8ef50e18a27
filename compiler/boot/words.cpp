#include "compiler/boot/words.h"

#include <algorithm>

#include "compiler/model/calls.h"
#include "compiler/model/fold.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"
#include "compiler/value/json.h"

namespace mantus {
namespace {

constexpr Error<> kComputedSecret{
    "computed-secret", "a server can fetch a secret, but not a value that is computed from one"};

bool is_nested(const Value& value) { return value.is_list() || value.is_map(); }

bool is_structured(const Type* type) {
  return type != nullptr &&
         (type->primitive == Primitive::kNone || type->primitive == Primitive::kMap ||
          type->primitive == Primitive::kList || type->primitive == Primitive::kRange);
}

// Whether it reads an input whose default a list parameter can hold. Some targets split at commas.
bool is_open_list(const Value& call, const Topology& topology) {
  if (!call.is_call(calls::kGetInput) || call.arguments().size() != 1) return false;
  const Input* input = topology.inputs.find(call.arguments().front().symbol());
  return input != nullptr && !input->pinned &&
         std::ranges::all_of(input->value.items(), [](const Value& item) {
           return item.is_string() && trim(item.text()) == item.text() &&
                  item.text().find(',') == std::string_view::npos;
         });
}

}  // namespace

bool is_address(const Value& call) {
  if (!call.is_call(calls::kGetAttribute) || call.arguments().size() != 3) return false;
  const std::string_view name = call.arguments()[2].text();
  return name == "private_address" || name == "public_address" || name == "ip_address";
}

std::string Words::variable_of(Symbol secret) {
  // Each other character is spelt out, so that two names never share a variable.
  std::string name = "mantus_secret_";
  for (const char c : secret.text()) {
    const bool plain = (is_letter(c) && c != 'X') || is_digit(c) || c == '_';
    name += plain ? std::string(1, c) : fmt::format("X{:02x}", static_cast<unsigned char>(c));
  }
  return name;
}

const Schema* Words::schema_of(const Value& call) const {
  const std::span<const Value> arguments = call.arguments();
  const PropertyDef* definition = nullptr;
  if (call.is_call(calls::kGetInput) && arguments.size() == 1) {
    const Input* input = topology_.inputs.find(arguments[0].symbol());
    if (input != nullptr) definition = &input->definition;
  } else if (call.is_call(calls::kGetAttribute) && arguments.size() == 3) {
    const Node* node = topology_.find_node(arguments[0].symbol());
    if (node != nullptr)
      definition = node->attribute_definition(arguments[1].symbol(), arguments[2].symbol());
  }
  return definition != nullptr && definition->schema.type != nullptr ? &definition->schema
                                                                     : nullptr;
}

Primitive Words::primitive_of(const Value& call) const {
  const Schema* schema = schema_of(call);
  return schema != nullptr ? schema->type->primitive : Primitive::kString;
}

// Every target can join a list of strings at deploy time, but not all can print other structures,
// so such an input is pinned. A secret cannot be, and arrives as JSON.
Value Words::settled(const Value& value) {
  const Schema* schema = schema_of(value);
  if (schema == nullptr || !is_structured(schema->type) || value.is_sensitive()) return value;
  const bool can_be_joined = schema->type->primitive == Primitive::kList &&
                             (schema->entry == nullptr || !is_structured(schema->entry->type));
  if (!can_be_joined || !is_open_list(value, topology_)) {
    const Value decided = decide(value, topology_, diags_);
    if (!decided.is_call()) return decided;
  }
  if (can_be_joined) return Value::call(calls::kJoin, {value, Value::string("\n")});
  report_undecided(value, value.span(), "this input of a script, which is not text,", diags_);
  return Value::invalid();
}

Value Words::text(const Value& given) {
  const Value value = settled(given);
  if (value.is_invalid()) return value;
  if (value.is_map() || std::ranges::any_of(value.items(), is_nested)) return json(value);
  std::vector<Value> pieces;
  for (const Value& item : value.is_list() ? value.items() : std::span(&value, 1)) {
    if (!pieces.empty()) pieces.push_back(Value::scalar(Value::Kind::kString, "\n"));
    const auto parts = item.is_call(calls::kConcat) ? item.arguments() : std::span(&item, 1);
    pieces.insert(pieces.end(), parts.begin(), parts.end());
  }
  ShellText word;
  std::string pending;
  for (const Value& piece : pieces) {
    if (!piece.is_call() && !piece.is_sensitive()) {
      pending += piece.text();
      continue;
    }
    if (!pending.empty()) word << shell_word(std::exchange(pending, {}));
    add_call(piece, word);
  }
  if (!pending.empty() || word.empty()) word << shell_word(pending);
  return word.value();
}

Value Words::json(const Value& value) {
  ShellText word;
  std::string pending;
  add_json(value, pending, word);
  if (!pending.empty()) word << shell_word(pending);
  return word.value();
}

void Words::add_json(const Value& given, std::string& pending, ShellText& word) {
  const Value value = settled(given);
  if (is_nested(value)) {
    pending += value.is_map() ? '{' : '[';
    std::string_view separator;
    for (const Entry& entry : value.entries()) {
      pending.append(std::exchange(separator, ", "))
          .append(print_json(Value::string(entry.name()))) += ": ";
      add_json(entry.value, pending, word);
    }
    for (const Value& item : value.items()) {
      pending += std::exchange(separator, ", ");
      add_json(item, pending, word);
    }
    pending += value.is_map() ? '}' : ']';
    return;
  }
  if (!value.is_call() && !value.is_sensitive() && !value.is_invalid()) {
    pending += print_json(value.is_set() ? value : Value::null());
    return;
  }
  if (!pending.empty()) word << shell_word(std::exchange(pending, {}));
  const Primitive primitive = primitive_of(value);
  if (primitive == Primitive::kInteger || primitive == Primitive::kFloat ||
      primitive == Primitive::kBoolean) {
    word << text(value);
    return;
  }
  helpers_.add({ShellHelper::kJson});
  word << "\"$(json " << text(value) << ")\"";
}

void Words::add_call(const Value& call, ShellText& word) {
  if (const Value answer = call.is_call() ? local_(call) : Value(); answer.is_set()) {
    word << answer;
    return;
  }
  const Primitive primitive = primitive_of(call);
  const bool is_boolean = primitive == Primitive::kBoolean;
  const bool is_plain = is_boolean || primitive == Primitive::kInteger ||
                        primitive == Primitive::kFloat || is_address(call);
  // Heat prints `True`.
  if (is_boolean) word << "\"$(tr TF tf <<<";
  add_lowered(hooks_.lower(call), !is_plain, word);
  if (is_boolean) word << ")\"";
}

void Words::add_lowered(const Value& value, bool may_hold_quotes, ShellText& word) {
  if (value.is_call(calls::kConcat)) {
    for (const Value& part : value.arguments()) add_lowered(part, may_hold_quotes, word);
  } else if (value.is_invalid()) {
    word << value;
  } else if (value.is_sensitive()) {
    add_secret(value, word);
  } else if (!value.is_call()) {
    word << text(value);
  } else {
    word << "'" << (may_hold_quotes ? hooks_.escape_quotes(value) : value) << "'";
  }
}

void Words::add_secret(const Value& secret, ShellText& word) {
  const auto is_plain = [](const Value& part) { return part.is_scalar(); };
  if (!secret.is_call(calls::kGetInput) || !std::ranges::all_of(secret.arguments(), is_plain)) {
    diags_.report(kComputedSecret, secret.span())
        .help("pass the sensitive input itself, and compute the rest in the script");
    word << Value::invalid();
    return;
  }
  Symbol name;
  for (const Value& part : secret.arguments())
    name = name.empty() ? part.symbol() : dotted(name, part.symbol());
  const Schema* schema = schema_of(secret);
  const Value text =
      schema != nullptr && is_structured(schema->type) ? hooks_.to_json(secret) : secret;
  const auto [place, is_new] = secrets_.try_emplace(name, Secret{{name, text}});
  if (is_new) place->second.fetch = hooks_.fetch_secret(name);
  if (place->second.fetch.is_set()) {
    word << "\"${" << variable_of(name) << "}\"";
  } else {
    word << "'" << hooks_.escape_quotes(text) << "'";
  }
}

}  // namespace mantus
