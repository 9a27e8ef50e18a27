// A stack's values in CloudFormation's own functions. An id is a name in CamelCase.
#pragma once

#include <mutex>
#include <set>

#include <string>

#include "backends/printing.h"

namespace mantus::cloudformation {

/// Types of the stack's nodes that are no resources, and stand in sections of their own.
inline const Symbol kCondition{"Condition"};  ///< One property, `value`. A reference gives its id.
inline const Symbol kRule{"Rule"};

class Intrinsics {
 public:
  /// Reports resources whose ids collide.
  Intrinsics(const Topology& graph, Diagnostics& diags);

  /// Thread-safe. What it cannot spell waits for `report_faults`.
  Value operator()(const Value& value) const;
  void report_faults() const;

  Value resource_id(Symbol name) const {
    return Value::scalar(Value::Kind::kString, named_.get(name).id);
  }
  /// Parameters and resources share one space of ids.
  std::string parameter_id(Symbol name) const;

 private:
  struct Named {
    std::string_view id;
    bool is_condition = false;
  };

  Diagnostics& diags_;
  IdSpace resources_;
  SymbolTable<Named> named_;
  mutable std::mutex mutex_;
  mutable std::set<std::pair<Span, Symbol>> paths_into_inputs_;
};

/// Reports that a parameter cannot hold, or give a part of, a map.
void report_structured(Symbol input, Span span, Diagnostics& diags);

}  // namespace mantus::cloudformation
