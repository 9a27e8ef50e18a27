// What a run may touch on disk: the working directory, and what its user has named. A template may
// come from a stranger, and so may the symbolic links around it, so each path is judged by where it
// really leads. docs/trust.md has the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mantus {

/// It is widened before the passes start, and only read while they run.
class Boundary {
 public:
  /// Takes in a folder with all that it holds, or one file.
  void add(std::string_view path);

  /// Takes in a file that the user named, unless it is a link that leaves its folder.
  void add_file(std::string_view path);

  /// Takes in the folder of a file that the user named.
  void add_folder_of(std::string_view path);

  /// Takes in the Git checkout that holds `folder`, or else just `folder`. Gives what it took in.
  std::string add_checkout_of(std::string_view folder);

  bool holds(std::string_view path) const;

  /// Whether `path` starts inside as it is written, and a link on its way leads out.
  bool is_led_out(std::string_view path) const;

 private:
  std::vector<std::string> places_{"."};
};

}  // namespace mantus
