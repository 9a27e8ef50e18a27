// The Open Cloud Computing Interface 1.2, in its JSON rendering. A resource of the stack is an OCCI
// resource, a link, or one call of an action:
//
//   resource   `kind` (else its type tells), `mixins`, `actions`, `title`, `summary`, attributes
//   link       the same, with `source` and `target`
//   action     `action`, the entity that it is `on`, attributes
//
// The stack's settings hold the `categories` that the standard does not define.
#pragma once

#include "compiler/lower/target.h"

namespace mantus::occi {

inline const Symbol kKind{"kind"};
inline const Symbol kMixins{"mixins"};
inline const Symbol kActions{"actions"};
inline const Symbol kTitle{"title"};
inline const Symbol kSummary{"summary"};
inline const Symbol kSource{"source"};
inline const Symbol kTarget{"target"};
inline const Symbol kAction{"action"};
inline const Symbol kOn{"on"};
inline const Symbol kWait{"wait"};

std::span<const Function> functions();
std::vector<OutputFile> emit(const Stack& stack, Diagnostics& diags);
std::string deploy(const Stack& stack, std::string_view folder);

}  // namespace mantus::occi
