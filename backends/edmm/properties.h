// The properties of one component or relation, as they are gathered.
#pragma once

#include <vector>

#include "backends/edmm/values.h"

namespace mantus::edmm {

class Properties {
 public:
  /// `reader` is the component that follows their references: `owner`, or the source of that edge.
  Properties(const Entity& owner, const Node& reader, Values& values, const Lowering& lowering)
      : owner_(owner), reader_(reader), values_(values), lowering_(lowering) {}

  /// Takes a value that has its EDMM form already. Two values for one name are an error.
  void put(Symbol name, const Value& value);
  void add(Symbol name, const Value& written) { put(name, values_.property(written, &reader_)); }
  /// A list or a map with parts that come at deploy time, as a credential has, is taken apart.
  void add_parts(Symbol name, const Value& written);

  /// The owner's assigned properties, and its defaults.
  void add_stated();
  /// Those that EDMM's tools act on, where TOSCA says the same in another place of the node.
  void add_well_known();

  const Node& reader() const { return reader_; }
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  const Entity& owner_;
  const Node& reader_;
  Values& values_;
  const Lowering& lowering_;
  std::vector<Entry> entries_;
};

}  // namespace mantus::edmm
