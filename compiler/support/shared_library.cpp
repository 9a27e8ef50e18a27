#include "compiler/support/shared_library.h"

#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

constexpr Failure<std::string_view> kMissingLibrary{"missing-library",
                                                    "cannot load the library {}"};

}  // namespace

void* open_shared_library(const char* file, Diagnostics& diags) {
  void* handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr)
    diags.report(kMissingLibrary, {}, file).help("install it with your system's packages");
  return handle;
}

}  // namespace mantus
