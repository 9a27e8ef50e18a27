// Finds an aspect's file from what the user calls it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/support/symbol.h"

namespace mantus {

class Files;

/// Whether `name_or_path` is a path: it ends in `.tml` or holds a slash.
bool is_aspect_path(std::string_view name_or_path);

/// `expose` for `site/expose.tml`, and for `expose`.
Symbol aspect_name_of(std::string_view name_or_path);

/// The folders in which a bare name is looked for, best first: each library and its `aspects/`,
/// and then the built-in ones.
std::vector<std::string> aspect_folders(std::span<const std::string> libraries);

std::optional<std::string> find_aspect(std::string_view name, std::span<const std::string> folders,
                                       const Files& files);

/// The names that `find_aspect` finds, sorted.
std::vector<Symbol> aspect_names(std::span<const std::string> folders, const Files& files);

}  // namespace mantus
