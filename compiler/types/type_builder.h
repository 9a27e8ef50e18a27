// Builds types from their definitions. Types name each other in circles, so each is first only
// declared, which fixes its address and its parents; then its tables are filled; and last its
// conditions and defaults are checked, when every data type that they need is complete.
#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <tuple>
#include <vector>

#include "compiler/support/diagnostics.h"
#include "compiler/types/reader.h"

namespace mantus::tosca {

/// One type's definition, and what has been made of it.
struct TypeSlot : Type {
  enum class State : std::uint8_t { kWritten, kDeclaring, kDeclared, kComplete };
  State state = State::kWritten;
  std::uint16_t depth = 0;
  /// Its faults are only warnings until a template needs it. The type libraries of TOSCA 1.x that
  /// people import have faults in types that they never use.
  bool is_excused = false;
  const FileScope* scope = nullptr;
  Value body;
};

/// What each `OperationDef` is.
struct OperationSlot : OperationDef {
  Table<PropertyDef> output_definitions;
};

inline const OperationSlot& slot_of(const OperationDef& def) {
  return static_cast<const OperationSlot&>(def);
}

/// Owns every type and definition of a run. Hold `mutex` while using it.
class TypeBuilder {
 public:
  /// While it lives, types are only declared. Its end completes them, and reports to `diags`.
  class Batch {
   public:
    Batch(TypeBuilder& builder, Diagnostics& diags);
    ~Batch();
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

   private:
    TypeBuilder& builder_;
    bool outermost_;
  };

  /// Outside a batch, the type is complete. Inside, ask `complete` for its tables.
  const Type* declare(TypeSlot& slot);
  const Type& complete(const Type& type);

  /// The ancestor that made the invalid `type` so, if that has only had a warning.
  static const Type* excused_fault(const Type& type);

  /// `string`, `scalar-unit.size` and the like. Null when `scope`'s version has no such type.
  const Type* primitive(Symbol name, const FileScope& scope);
  static std::vector<Symbol> primitive_names(const FileScope& scope);
  /// Whether TOSCA 2.0 has a built-in data type of that name.
  static bool is_reserved(Symbol name);

  /// Runs `work` at the end of the batch, all of one stage before the next; or now, outside one.
  enum class Stage : std::uint8_t { kConditions, kDefaults };
  void later(Stage stage, std::function<void()> work);

  /// Gives `thing` an address for as long as the types live.
  template <typename T>
  T& keep(T thing) {
    return std::get<std::deque<T>>(kept_).emplace_back(std::move(thing));
  }

  std::recursive_mutex mutex;

 private:
  void find_parent(TypeSlot& slot);
  Diagnostics& diags_of(const TypeSlot& slot) { return slot.is_excused ? excused_ : *diags_; }
  void finish();

  Diagnostics excused_;

  Diagnostics* diags_ = nullptr;  // Set during a batch.
  std::vector<const TypeSlot*> declaring_;
  std::vector<TypeSlot*> declared_;
  std::vector<std::function<void()>> conditions_;
  std::vector<std::function<void()>> defaults_;
  std::vector<const Type*> primitives_;
  std::tuple<std::deque<TypeSlot>, std::deque<Schema>, std::deque<PropertyDef>,
             std::deque<CapabilityDef>, std::deque<RequirementDef>, std::deque<InterfaceDef>,
             std::deque<OperationSlot>, std::deque<Artifact>>
      kept_;
};

}  // namespace mantus::tosca
