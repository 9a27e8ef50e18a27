// Takes the secrets out of a source file before it goes into a journal.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "compiler/value/value.h"

namespace mantus {

class Topology;

/// Where secrets are written. A place is a file's text and an offset into it, which stays the same
/// when the file is read again.
class Secrets {
 public:
  /// Starts with those of `topology`, which all have to have become sensitive inputs.
  Secrets(const Topology& topology, SourceManager& sources);

  void add(Span span) { places_.insert(place_of(span)); }
  bool starts_at(Span span) const { return span.known() && places_.contains(place_of(span)); }

  /// Whether `value` is written at one of the places.
  bool holds(const Value& value) const;
  /// The first part of `tree` that is. Null when there is none.
  const Value* find_in(const Value& tree) const;
  /// `tree` with a stand-in for each such part.
  Value struck_from(const Value& tree) const;
  /// Keeps each such part out of the lines that diagnostics quote.
  void conceal_in(const Value& tree) const;

 private:
  using Place = std::pair<std::uint32_t, std::string_view>;
  Place place_of(Span span) const;

  SourceManager& sources_;
  std::set<Place> places_;
};

/// A setting or an input's value, with the same shape but none of its secrets.
Value without_secret_parts(const Value& value);

/// A file's tree without its secrets, which are added to `secrets`. Nothing when it has none.
std::optional<Value> without_secrets(const Value& root, Secrets& secrets);

}  // namespace mantus
