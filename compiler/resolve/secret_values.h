// Written values that are secrets. Fusion, aspects and YAML's aliases copy a value with its place,
// so the place and the text find every copy.
#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <utility>

#include "compiler/model/topology.h"

namespace mantus::tosca {

class SecretValues {
 public:
  /// Takes a scalar that can be a secret, which a switch or an empty text cannot.
  void add(const Value& scalar);
  /// Takes whatever scalar is written there.
  void add(Span place) { places_.insert(place.begin); }

  /// `value` with each of them marked as sensitive.
  Value marked(const Value& value) const;

  /// Marks them throughout `topology`. An entity gets its own copy of a default that holds one.
  void mark_in(Topology& topology) const;

 private:
  bool is_unmarked_in(const Value& value) const;
  std::vector<Assignment> marked_defaults(const Type& type, bool of_attributes) const;

  std::set<std::pair<std::uint32_t, std::string_view>> values_;
  std::set<std::uint32_t> places_;
};

}  // namespace mantus::tosca
