// Loading libarchive, libcurl or Graphviz, with all that it needs, takes longer than a whole small
// build. So they are not linked, but opened by the runs that use them.
#pragma once

#include <dlfcn.h>

namespace mantus {

class Diagnostics;

/// The library's handle, which is never closed. Null after a report.
void* open_shared_library(const char* file, Diagnostics& diags);

/// The function `name` of the library `handle`, with the type that the library's header gives it.
#define MANTUS_FUNCTION(handle, name) reinterpret_cast<decltype(&::name)>(dlsym(handle, #name))

/// Calls a function of a library whose header Mantus is built without.
template <typename Result, typename... Args>
Result call_in(void* handle, const char* function, Args... arguments) {
  return reinterpret_cast<Result (*)(Args...)>(dlsym(handle, function))(arguments...);
}

}  // namespace mantus
