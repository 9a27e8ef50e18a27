// How values from several layers combine: the project file, a stage, a journal and the flags.
#pragma once

#include "compiler/value/edit.h"

namespace mantus {

/// A later value takes the place of an earlier one whole, even when both are maps.
inline Value overlay_entries(Value base, const Value& overlay) {
  if (!base.is_set()) return overlay;
  for (const Entry& entry : overlay.entries()) base = with_entry(base, entry);
  return base;
}

/// The same within each entry of a map of maps, such as each aspect's inputs.
inline Value overlay_groups(Value base, const Value& overlay) {
  for (const Entry& group : overlay.entries())
    base = with_entry(base, {group.key, overlay_entries(base[group.name()], group.value)});
  return base;
}

}  // namespace mantus
