// The kinds, mixins and actions that a model needs beyond the standard's.
#pragma once

#include <map>
#include <set>

#include "backends/printing.h"

namespace mantus::occi {

enum class Class : std::uint8_t { kOfKind, kOfMixin, kOfAction };

struct Category {
  Class of = Class::kOfKind;
  Symbol id;  ///< `SCHEME#TERM`.
  std::string title;
  Symbol base;  ///< A kind's parent, or the mixin that a mixin depends on.
  std::map<Symbol, std::string_view> attributes;  ///< Their types in JSON.
  std::set<Symbol> actions;
  std::set<Symbol> applies;

  /// Declares the attribute by the kind of a value that it has.
  void declare(Symbol attribute, const Value& value);
};

class Categories {
 public:
  explicit Categories(Diagnostics& diags) : ids_(diags) {}

  /// The one in Mantus's scheme `family` for `name`. Two names with one term are an error.
  Category& own(Class of, std::string_view family, Symbol name, Span span);
  Category& foreign(Class of, Symbol id);

  /// Takes those of `other` that it lacks. False when the two give one different titles.
  bool absorb(Categories& other);

  /// `kinds`, `mixins` and `actions`, as a model lists them.
  Value as_map() const;

 private:
  IdSpace ids_;
  std::map<Symbol, Category> by_id_;
  std::map<std::pair<std::string_view, Symbol>, Category*> by_name_;
};

/// Lower-case letters, digits, `_` and `-`, a letter first.
std::string term_for(Symbol name);

/// The identifier of a standard kind. Any other text is taken to be an identifier already.
Symbol standard_kind(Symbol term);

}  // namespace mantus::occi
