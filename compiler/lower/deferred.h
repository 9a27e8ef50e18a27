#pragma once

#include <functional>
#include <optional>

#include "compiler/expr/expression.h"

namespace mantus {

/// A part of a rule. Most of a rule file is for what a template does not have, so a proven rule's
/// part is compiled when it is first used. Any other is compiled at once, to report its faults.
template <typename Compiled>
class Deferred {
 public:
  using Compile = Compiled (*)(const Value&, const Declarations&, Diagnostics&);

  Deferred() = default;
  Deferred(Compile compile, const Value& source, const Declarations& names, Diagnostics& diags) {
    if (names.is_proven) {
      compile_ = [compile, source, names, &diags] { return compile(source, names, diags); };
    } else {
      compiled_ = compile(source, names, diags);
    }
  }

  const Compiled& operator*() const {
    return compiled_ ? *compiled_ : compiled_.emplace(compile_());
  }
  const Compiled* operator->() const { return &**this; }

 private:
  std::function<Compiled()> compile_;
  mutable std::optional<Compiled> compiled_;
};

}  // namespace mantus
