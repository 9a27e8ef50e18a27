#include "compiler/report/layout.h"

#include "compiler/support/diagnostics.h"
#include "compiler/support/shared_library.h"

namespace mantus {
namespace {

constexpr Failure<std::string_view> kNoLayout{"no-layout", "Graphviz {}"};

}  // namespace

std::optional<std::string> lay_out(const std::string& dot, Diagnostics& diags) {
  Diagnostics too_general;  // There are ways to do without this library.
  void* library = open_shared_library("libgvc.so.6", too_general);
  if (library == nullptr) {
    diags.report(kNoLayout, {}, "is not installed, and the page needs its library")
        .help("install it (on Debian, libgvc6), or use --format dot or --format mermaid");
    return std::nullopt;
  }
  void* context = call_in<void*>(library, "gvContext");
  void* graph = call_in<void*>(library, "agmemread", dot.c_str());
  std::optional<std::string> layout;
  char* text = nullptr;
  unsigned length = 0;
  if (call_in<int>(library, "gvLayout", context, graph, "dot") == 0 &&
      call_in<int>(library, "gvRenderData", context, graph, "json0", &text, &length) == 0) {
    layout.emplace(text, length);
    call_in<void>(library, "gvFreeRenderData", text);
  } else {
    diags.report(kNoLayout, {}, "could not lay out this graph")
        .help("use --format dot or --format mermaid");
  }
  call_in<int>(library, "gvFreeLayout", context, graph);
  call_in<int>(library, "agclose", graph);
  call_in<int>(library, "gvFreeContext", context);
  return layout;
}

}  // namespace mantus
