// The tables of a type: looking up what a file names in one, and refining one.
#pragma once

#include "compiler/types/reader.h"

namespace mantus::tosca {

/// Reports that `key` is none of `table`, which holds each `noun` of `owner`.
template <typename Def>
void report_not_among(const Type& owner, const Table<Def>& table, std::string_view noun,
                      const Value& key, Diagnostics& diags) {
  report_unknown_member(
      owner, noun, key, [&] { return table.names(); }, diags);
}

/// Bases `table` on the members of a new type. What earlier definitions refined still holds. Where
/// the new type refines the same member, `merge(own, before, after)` gives one that has both.
template <typename Def, typename Merge>
void retype(Table<Def>& table, const Table<Def>& old_type, const Table<Def>& new_type,
            const Merge& merge) {
  Table<Def> result = new_type;
  for (const Def* own : table) {
    const Def* before = old_type.find(own->name);
    const Def* after = new_type.find(own->name);
    if (after == nullptr || after == before) {
      result.put(own);
    } else if (own != before) {
      result.put(&merge(*own, before, *after));
    }
  }
  table = std::move(result);
}

/// The member of `table` that `key` names. Null after that report.
template <typename Def>
const Def* find_member(const Type& owner, const Table<Def>& table, std::string_view noun,
                       const Value& key, Diagnostics& diags) {
  const Def* def = table.find(key.symbol());
  if (def == nullptr) report_not_among(owner, table, noun, key, diags);
  return def;
}

}  // namespace mantus::tosca
