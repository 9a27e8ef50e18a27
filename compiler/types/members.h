// Looks up what a file names among the members of a type.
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

/// The member of `table` that `key` names. Null after that report.
template <typename Def>
const Def* find_member(const Type& owner, const Table<Def>& table, std::string_view noun,
                       const Value& key, Diagnostics& diags) {
  const Def* def = table.find(key.symbol());
  if (def == nullptr) report_not_among(owner, table, noun, key, diags);
  return def;
}

}  // namespace mantus::tosca
