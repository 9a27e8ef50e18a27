#include "compiler/model/fold.h"

#include <algorithm>

#include "compiler/model/calls.h"
#include "compiler/model/functions.h"
#include "compiler/model/output_mapping.h"
#include "compiler/model/topology.h"
#include "compiler/support/diagnostics.h"
#include "compiler/value/edit.h"
#include "compiler/value/secret.h"

namespace mantus {
namespace {

constexpr Error<std::string> kValueCycle{"value-cycle", "a value depends on itself: {}"};
constexpr Error<std::size_t> kChainTooLong{"value-chain-too-long",
                                           "a value reads through more than {} properties"};
constexpr Error<std::string_view, std::string> kUndecided{
    "deploy-time-value", "{} depends on {}, which is not known until deployment"};

constexpr Error<std::size_t> kTooManyReads{"value-too-large",
                                           "a value is made of more than {} reads or kilobytes"};

constexpr std::size_t kLongestChain = 500;
// Properties that each read the one before twice would otherwise double without end.
constexpr std::size_t kMostReads = 50'000;
constexpr std::size_t kBytesPerRead = 1024;

thread_local std::uint32_t pin_count = 0;
thread_local std::size_t byte_count = 0;

std::string name_of_read(const Value& call) {
  std::string name;
  for (const Value& part :
       call.arguments().first(std::min<std::size_t>(3, call.arguments().size()))) {
    if (!part.text().empty()) name.append(name.empty() ? "" : ".").append(part.text());
  }
  return name;
}

// Unset when a key or an index is not there.
Value step_into(const Value& value, const Value& key) {
  Value part = value[key.text()];
  if (value.is_list() && key.is(Value::Kind::kInteger)) {
    const auto index = static_cast<std::size_t>(key.as_integer());
    if (index < value.items().size()) part = value.items()[index];
  }
  return is_wholly_secret(value) ? part.as_sensitive() : part;
}

// What a function copies at most: a text, or a list with its own texts.
std::size_t bytes_of(const Value& argument) {
  std::size_t bytes = argument.text().size() + argument.items().size_bytes();
  for (const Value& item : argument.items()) bytes += item.text().size();
  return bytes;
}

class Folder {
 public:
  Folder(const Topology& topology, bool pins, Diagnostics& diags)
      : topology_(topology), pins_(pins), diags_(diags) {}

  Value fold(const Value& value) {
    return rewrite_calls(value, [this](const Value& call) { return fold_call(call); });
  }

 private:
  Value fold_call(const Value& call) {
    if (call.is_call(calls::kGetInput)) return read_input(call);
    if (call.is_call(calls::kGetProperty) || call.is_call(calls::kGetAttribute))
      return read_node(call);
    std::size_t bytes = 0;
    for (const Value& argument : call.arguments()) bytes += bytes_of(argument);
    if (!afford(bytes / kBytesPerRead, call)) return Value::invalid();
    byte_count += bytes;
    return apply_function(call, diags_);
  }

  Value read_input(const Value& call) const {
    const Input* input = topology_.inputs.find(call.arguments().front().symbol());
    if (input == nullptr) return call;
    if (pins_) input->decides = true;
    if (input->sensitive) return call.as_sensitive();
    const std::span<const Value> path = call.arguments().subspan(1);
    if (!input->value.is_set() || !(pins_ || input->pinned)) return call;
    if (std::ranges::any_of(path, &Value::is_symbolic)) return call;
    if (!input->pinned) ++pin_count;
    input->pinned = true;
    const Value value = follow_path(input->value, path);
    return value.span().known() ? value : value.at(call.span());
  }

  Value read_node(const Value& call) {
    const std::span<const Value> arguments = call.arguments();
    const Node* node = topology_.find_node(arguments[0].symbol());
    if (node == nullptr || std::ranges::any_of(arguments, &Value::is_symbolic)) return call;
    const Symbol capability = arguments[1].symbol();
    const Symbol name = arguments[2].symbol();
    const bool is_attribute = call.is_call(calls::kGetAttribute);
    Value stored =
        is_attribute ? first_value(*node, capability, name) : node->use(capability, name);
    if (is_attribute && (!stored.is_present() || last_setter(*node, capability, name) != nullptr))
      return call;
    if (node->select && !stored.is_set()) return call;  // The node that is selected may have one.
    if (!reading_.empty() && !afford(1 + stored.text().size() / kBytesPerRead, call))
      return Value::invalid();
    if (stored.is_symbolic()) stored = fold_stored(call, stored);
    return follow_path(stored, arguments.subspan(3));
  }

  bool afford(std::size_t reads, const Value& call) {
    if (reads_ > kMostReads) return false;
    reads_ += reads;
    if (reads_ <= kMostReads) return true;
    diags_.report(kTooManyReads, (reading_.empty() ? call : reading_.front()).span(), kMostReads)
        .help("write a part of it out");
    return false;
  }

  Value fold_stored(const Value& call, const Value& stored) {
    const auto same_read = [&](const Value& other) {
      return other.function() == call.function() &&
             std::ranges::equal(other.arguments().first(3), call.arguments().first(3));
    };
    if (const auto start = std::ranges::find_if(reading_, same_read); start != reading_.end()) {
      std::string cycle;
      for (const Value& read : std::span(start, reading_.end()))
        cycle += name_of_read(read) + " -> ";
      diags_.report(kValueCycle, call.span(), cycle + name_of_read(call))
          .help("give one of these a value of its own");
      return Value::invalid();
    }
    if (reading_.size() == kLongestChain) {
      diags_.report(kChainTooLong, call.span(), kLongestChain)
          .help("read the first value directly");
      return Value::invalid();
    }
    reading_.push_back(call);
    const Value folded = fold(stored);
    reading_.pop_back();
    return folded;
  }

  const Topology& topology_;
  bool pins_;
  Diagnostics& diags_;
  std::vector<Value> reading_;
  std::size_t reads_ = 0;
};

}  // namespace

Value fold(const Value& value, const Topology& topology, Diagnostics& diags) {
  return value.is_symbolic() ? Folder(topology, false, diags).fold(value) : value;
}

Value decide(const Value& value, const Topology& topology, Diagnostics& diags) {
  return value.is_symbolic() ? Folder(topology, true, diags).fold(value) : value;
}

std::uint32_t pins_made() { return pin_count; }

std::size_t bytes_folded() { return byte_count; }

Value follow_path(Value value, std::span<const Value> path) {
  for (; !path.empty() && !value.is_call() && !value.is_invalid(); path = path.subspan(1)) {
    value = step_into(value, path.front());
  }
  if (path.empty() || !value.is_call()) return value;
  std::vector<Value> arguments(value.arguments().begin(), value.arguments().end());
  arguments.insert(arguments.end(), path.begin(), path.end());
  const Value longer = Value::call(value.function(), arguments).at(value.span());
  return value.is_sensitive() ? longer.as_sensitive() : longer;
}

void report_undecided(const Value& value, Span span, std::string_view what, Diagnostics& diags) {
  Value culprit;
  visit_calls(value, [&](const Value& call) {
    const bool is_read = call.is_call(calls::kGetInput) || calls::names_node(call);
    if (is_read && !culprit.is_set()) culprit = call;
  });
  std::string source = describe(value);
  std::string advice = "use a value that the template gives";
  if (culprit.is_call(calls::kGetInput)) {
    const std::string_view input = culprit.arguments().front().text();
    source = fmt::format("{} '{}'", culprit.is_sensitive() ? "sensitive input" : "input", input);
    advice = culprit.is_sensitive() ? "a secret cannot decide anything: use another value"
                                    : fmt::format("pass -i {}=VALUE, or give it a default", input);
  } else if (culprit.is_set()) {
    source = fmt::format("'{}'", name_of_read(culprit));
  }
  Diagnostic& error = diags.report(kUndecided, span, what, source).help(advice);
  if (culprit.span().known() && culprit.span() != span)
    error.note(culprit.span(), "it is read here");
}

}  // namespace mantus
