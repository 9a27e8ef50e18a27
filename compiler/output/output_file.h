#pragma once

#include <string>
#include <vector>

namespace mantus {

struct OutputFile {
  std::string path;  ///< Below its folder, with `/`.
  std::string text;

  /// Whether going through it is worth starting a thread for.
  bool is_large() const {
    constexpr std::size_t kBytes = 200'000;
    return text.size() > kBytes;
  }
};

/// All that Mantus keeps in one folder of the output, such as `out/hot`.
struct OutputFolder {
  std::string name;
  std::vector<OutputFile> files;
};

}  // namespace mantus
