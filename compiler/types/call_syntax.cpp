#include "compiler/types/call_syntax.h"

#include <algorithm>

#include "compiler/model/calls.h"
#include "compiler/model/functions.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/suggest.h"
#include "compiler/support/text.h"
#include "compiler/types/function_types.h"
#include "compiler/types/signatures.h"
#include "compiler/value/edit.h"
#include "compiler/value/extent.h"

namespace mantus::tosca {
namespace {

using Text = std::string_view;
using Args = std::span<const Value>;

constexpr Error<Text> kUnknownFunction{"unknown-function", "there is no function '{}'"};
constexpr Warning<Text> kUndefinedFunction{
    "undefined-function", "nothing defines the function '{}', and no target can run it"};
constexpr Warning<Text> kCallOf1x{"borrowed-keyname", "'{}' is read as the function of TOSCA 1.3"};
constexpr Warning<Text> kLooksLikeCall{
    "call-as-map", "'{}' is no function in this version of TOSCA, so this is a plain map"};
constexpr Error<Text> kComputedTwice{"duplicate-key",
                                     "this computes the key '{}', which the map has already"};
constexpr Error<Text> kMalformedCall{"malformed-function",
                                     "'{}' starts a call, so it has to be the only key of its map"};

constexpr std::size_t kMany = PureFunction::kMany;

// The functions that are not pure.
struct GraphFunction {
  Text name;
  std::size_t least;
  std::size_t most;
  Text takes;
  bool in_1x = true;
};

constexpr GraphFunction kGraphFunctions[] = {
    {"$get_input", 1, kMany, "an input's name, and perhaps a path into its value"},
    {"$get_property", 2, kMany, "a node and a property, such as [SELF, port]"},
    {"$get_attribute", 2, kMany, "a node and an attribute, such as [server, private_address]"},
    {"$get_operation_output", 4, 4, "a node, an interface, an operation and an output"},
    {"$get_artifact", 2, kMany, "a node and an artifact, and perhaps where to put it"},
    {"$get_nodes_of_type", 1, 1, "a node type"},
    {"$node_index", 0, 0, "no arguments", false},
    {"$relationship_index", 0, 0, "no arguments", false},
    {"$available_allocation", 2, kMany, "the path to a capability, and its property", false},
};

const GraphFunction* find_graph_function(Text name) {
  for (const GraphFunction& function : kGraphFunctions) {
    if (function.name.substr(1) == name) return &function;
  }
  return nullptr;
}

bool is_function_name(Text text) {
  return text.size() > 1 && text[0] == '$' && text[1] != '$' &&
         std::ranges::all_of(text.substr(1), [](char c) {
           return is_letter(c) || is_digit(c) || c == '_' || c == ':' || c == '$' || c == '-' ||
                  c == '.' || static_cast<unsigned char>(c) > '\x7f';
         });
}

// Whether the two differ in two neighbouring letters at most. Short names are too alike to tell.
bool is_slip(Text name, Text meant) {
  constexpr std::size_t kShortestName = 5;
  const std::size_t longer = std::max(name.size(), meant.size());
  const auto front = std::ranges::mismatch(name, meant).in1 - name.begin();
  const auto back =
      std::mismatch(name.rbegin(), name.rend(), meant.rbegin(), meant.rend()).first - name.rbegin();
  return name.size() >= kShortestName && static_cast<std::size_t>(front + back) + 2 >= longer;
}

// The function of TOSCA 1.x that a map's only key resembles, or nothing.
Text resembled_function(const Entry& only) {
  const Text name = only.key.text().substr(only.key.text().starts_with('$') ? 1 : 0);
  if (is_text_function(name)) return only.value.is_list() ? name : "";
  if (!name.starts_with("get")) return "";
  for (const GraphFunction& function : kGraphFunctions) {
    if (function.in_1x && is_slip(name, function.name.substr(1))) return function.name.substr(1);
  }
  return "";
}

class CallReader {
 public:
  explicit CallReader(const Reader& reader) : reader_(reader) {}

  // Unset when nothing in `value` changes, which is by far the usual case.
  Value read(const Value& value) const {
    if (value.is_string()) return reader_.strict() ? read_text(value) : Value();
    if (value.is_list()) return read_list(value);
    if (!value.is_map()) return {};
    if (!spells_call(value, reader_)) return read_map(value);
    const Entry& only = value.entries().front();
    const Value inner = read_calls(only.value, reader_);
    const Args args =
        only.value.is_list() || only.value.is_null() ? inner.items() : Args(&inner, 1);
    // A second dollar sign only tells equal keys apart.
    const Text name = only.key.text().substr(only.key.text().starts_with('$') ? 1 : 0);
    if (reader_.strict() && name == only.key.text())
      reader_.diags.report(kCallOf1x, only.key.span(), name).help(fmt::format("write '${}'", name));
    return call(name.substr(0, name.find('$')), args, only.key.span());
  }

 private:
  Value read_text(const Value& value) const {
    const Text text = value.text();
    if (text.starts_with("$$")) {
      return Value::scalar(Value::Kind::kString, text.substr(1)).at(value.span());
    }
    return is_function_name(text) ? call(text.substr(1), {}, value.span()) : Value();
  }

  Value read_list(const Value& list) const {
    std::vector<Value> items;
    for (std::size_t i = 0; i < list.items().size(); ++i) {
      const Value changed = read(list.items()[i]);
      if (!changed.is_set()) continue;
      if (items.empty()) items.assign(list.items().begin(), list.items().end());
      items[i] = changed;
    }
    return items.empty() ? Value() : Value::list(items).at(list.span());
  }

  void warn_of_lookalike(const Entry& only) const {
    const Text meant = resembled_function(only);
    if (meant.empty()) return;
    reader_.diags.report(kLooksLikeCall, only.key.span(), only.key.text())
        .help(fmt::format("did you mean '{}{}'?", reader_.strict() ? "$" : "", meant));
  }

  Value read_map(const Value& map) const {
    if (map.entries().size() == 1) warn_of_lookalike(map.entries().front());
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < map.entries().size(); ++i) {
      const Entry& entry = map.entries()[i];
      if (reader_.strict() && is_function_name(entry.key.text())) {
        reader_.diags.report(kMalformedCall, entry.key.span(), entry.key.text())
            .help("write '$$' for a dollar sign");
        return Value::invalid();
      }
      const Value key = read(entry.key);
      const Value value = read(entry.value);
      if (!key.is_set() && !value.is_set()) continue;
      // No target can compute a key, so such a map stays a call, which a build refuses.
      if (key.is_invalid()) return key;
      if (key.is_call()) return Value::call(Symbol("map_with_computed_key"), {key}).at(key.span());
      if (entry.key.is_map() && map[key.text()].is_set()) {
        reader_.diags.report(kComputedTwice, entry.key.span(), key.text())
            .help("remove one of the two");
        return Value::invalid();
      }
      if (entries.empty()) entries.assign(map.entries().begin(), map.entries().end());
      entries[i] = {key.is_set() ? key : entry.key, value.is_set() ? value : entry.value};
    }
    return entries.empty() ? Value() : Value::map(entries).at(map.span());
  }

  Value call(Text name, Args args, Span span) const {
    if (std::ranges::any_of(args, &Value::is_invalid)) return Value::invalid();
    const Symbol symbol(name);
    if (reader_.strict()) {
      const Value own = reader_.scope.find_function(symbol);
      if (own.is_set()) return call_own(symbol, own, args, span);
    }
    if (const GraphFunction* function = find_graph_function(name)) {
      return call_graph(*function, args, span);
    }
    if (symbol == kValueCall) return Value::call(symbol, args).at(span);
    const PureFunction* pure = find_pure_function(symbol);
    if (pure == nullptr || (name == "in_range" && reader_.exact())) {
      return call_unknown(symbol, args, span);
    }
    const bool bad_token = symbol == calls::kToken && args.size() == 3 && !args[2].is_symbolic() &&
                           !args[2].is(Value::Kind::kInteger);
    if (reader_.exact() && (name == "and" || name == "or") && args.size() == 1)
      return refuse(symbol, "two conditions or more", span);
    if (args.size() < pure->least || args.size() > pure->most || bad_token) {
      return refuse(symbol, pure->takes, span);
    }
    const Value pure_call = Value::call(symbol, args).at(span);
    if (reader_.exact() && !check_operands(pure_call, {}, reader_.diags)) return Value::invalid();
    if (reader_.strict() && needs_units(pure_call)) return pure_call;
    const Value result = apply_function(pure_call, reader_.diags);
    if (result.is_call()) return result;
    if (is_text_function(name)) keep_pieces(pure_call);
    return result.at(extent_of(pure_call));
  }

  // The text may turn out to be a secret. A single character is only a separator.
  void keep_pieces(const Value& call) const {
    for (const Value& piece : pieces_of(call)) {
      if (piece.text().size() > 1)
        reader_.scope.files->sources().add_piece(call.span(), piece.span());
    }
  }

  Value call_graph(const GraphFunction& function, Args args, Span span) const {
    const Symbol name(function.name);
    const auto is_step = [](const Value& each) {
      return each.is_scalar() || each.is_call() || each.is_entities();
    };
    if (args.size() < function.least || args.size() > function.most ||
        !std::ranges::all_of(args, is_step)) {
      return refuse(Symbol(function.name.substr(1)), function.takes, span);
    }
    if (name != unbound::kGetNodesOfType) return Value::call(name, args).at(span);
    const Type* type = reader_.type_named(TypeKind::kNode, args[0]);
    if (type == nullptr) return Value::invalid();
    return Value::call(name, {Value::string(type->identity)}).at(span);
  }

  // A function that the template defines is the orchestrator's to run, so it stays a call.
  Value call_own(Symbol name, const Value& definition, Args args, Span span) const {
    check_arguments(Value::call(name, args).at(span), definition, reader_);
    // The Simple Profile's port declares functions of 1.3, and many profiles bring back `in_range`.
    const bool is_of_1x =
        !reader_.exact() || (name == "in_range" && args.size() == 2 && args[1].items().size() == 2);
    const bool shadows = find_graph_function(name.text()) != nullptr || name == kValueCall ||
                         (!is_of_1x && find_pure_function(name) != nullptr);
    return Value::call(shadows ? dotted(Symbol("own"), name) : name, args).at(span);
  }

  Value refuse(Symbol function, Text takes, Span span) const {
    report_bad_arguments(function, takes, span, reader_.diags);
    return Value::invalid();
  }

  // The standard lets an orchestrator have functions that no file defines. A near miss is a typo.
  Value call_unknown(Symbol function, Args args, Span span) const {
    if (reader_.scope.lacks_imports) return Value::invalid();
    const Text name = function.text();
    std::vector<Symbol> known = pure_function_names();
    for (const GraphFunction& each : kGraphFunctions) known.emplace_back(each.name.substr(1));
    known.push_back(kValueCall);
    const std::optional<Symbol> meant = name == "in_range" ? function : closest_name(name, known);
    if (!meant || !is_slip(name, meant->text())) {
      reader_.diags.report(kUndefinedFunction, span, name)
          .help(meant ? fmt::format("define it under 'functions', or write '${}'", *meant)
                      : "define it under 'functions', or write '$$' for a dollar sign");
      return Value::call(function, args).at(span);
    }
    reader_.diags.report(kUnknownFunction, span, name)
        .help(name == "in_range"
                  ? "in TOSCA 2.0, join $greater_or_equal and $less_or_equal with $and"
                  : fmt::format("did you mean '${}'?", *meant));
    return Value::invalid();
  }

  const Reader& reader_;
};

}  // namespace

bool is_text_function(std::string_view name) {
  return name == "concat" || name == "join" || name == "token";
}

bool spells_call(const Value& value, const Reader& reader) {
  if (value.entries().size() != 1) return false;
  const Entry& only = value.entries().front();
  const Text key = only.key.text();
  if (reader.strict() && is_function_name(key)) return true;
  // A credential's `token` is no call.
  if (is_text_function(key)) return only.value.is_list() && !reader.exact();
  const GraphFunction* function = key.starts_with("get_") ? find_graph_function(key) : nullptr;
  return function != nullptr && function->in_1x && !reader.exact();
}

Value merge_written(const Value& base, const Value& overlay, const Reader& reader) {
  if (!base.is_map() || !overlay.is_map() || spells_call(base, reader) ||
      spells_call(overlay, reader))
    return overlay;
  Value merged = base;
  for (const Entry& entry : overlay.entries())
    merged =
        with_entry(merged, {entry.key, merge_written(base[entry.name()], entry.value, reader)});
  return merged.at(overlay.span());
}

Value read_calls(const Value& value, const Reader& reader) {
  const Value changed = CallReader(reader).read(value);
  return changed.is_set() ? changed : value;
}

}  // namespace mantus::tosca
