// A library's mapping rules and catalogs are found by their folder, and chosen by a name in them.
// A slip in either would make a file count for nothing, in silence.
#pragma once

#include <span>
#include <string>

namespace mantus {

class Diagnostics;
class Files;

/// Reports each such file that lies where nothing looks, or names a target that does not exist.
void check_library_files(std::span<const std::string> libraries, Files& files, Diagnostics& diags);

}  // namespace mantus
