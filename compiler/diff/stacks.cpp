#include "compiler/diff/stacks.h"

#include <algorithm>
#include <charconv>
#include <deque>
#include <limits>
#include <map>

#include "compiler/diff/inventory.h"
#include "compiler/lower/stack.h"
#include "compiler/model/calls.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"

namespace mantus {
namespace {

using Kind = Difference::Kind;

// Whether one dotted path is the other, or lies inside it.
bool overlaps(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return b.starts_with(a) && (a.size() == b.size() || b[a.size()] == '.');
}

template <typename Test>
bool any_text(const Value& value, const Test& test) {
  const auto inside = [&](const Value& part) { return any_text(part, test); };
  return (value.is_string() && test(value.text())) || std::ranges::any_of(value.items(), inside) ||
         std::ranges::any_of(value.arguments(), inside) ||
         std::ranges::any_of(value.entries(), inside, &Entry::value);
}

bool holds_script(const Value& value) {
  return any_text(value, [](std::string_view text) { return text.find('\n') != text.npos; });
}

bool is_about_tags(std::string_view path) {
  const std::string name = to_lower(path);
  return std::ranges::any_of(std::array{"tag", "label", "metadata"},
                             [&](const char* word) { return name.find(word) != name.npos; });
}

// CloudFormation has some numbers as text.
bool shrinks(const FieldChange& change) {
  const auto number = [](const Value& value) {
    double read = std::numeric_limits<double>::quiet_NaN();
    const std::string_view text = value.is_scalar() ? value.text() : "";
    std::from_chars(text.data(), text.data() + text.size(), read);
    return bytes_in(text).value_or(read);
  };
  return number(change.after) < number(change.before);
}

// On Terraform, a final `=` only tells how a key is printed.
std::string_view plain(std::string_view key) { return key.substr(0, key.find('=')); }

// Whether Terraform is told to leave the field of a live resource as it is.
bool is_ignored(const Node& resource, std::string_view path) {
  return std::ranges::any_of(resource.properties, [&](const Assignment& field) {
    return field.name == "lifecycle" &&
           any_text(field.value["ignore_changes"],
                    [&](std::string_view each) { return overlaps(each, path); });
  });
}

class StackComparison {
 public:
  StackComparison(const Stack& before, const Stack& after, const Influences& influences)
      : before_(before.graph),
        after_(after.graph),
        old_homes_(before),
        new_homes_(after),
        rules_(after.settings["replacement"]),
        influences_(influences) {
    std::unordered_map<std::string_view, std::string_view> old_files;
    for (const OutputFile& file : before.files) old_files.emplace(file.path, file.text);
    for (const OutputFile& file : after.files) {
      const auto old = old_files.find(file.path);
      if (old != old_files.end() && old->second != file.text) changed_files_.insert(file.path);
    }
  }

  std::vector<Difference> run() {
    for (const Node* old : before_.nodes()) {
      if (after_.find_node(old->name) == nullptr) add_whole(*old, Kind::kRemoved);
    }
    std::vector<const Node*> kept;
    for (const Node* now : after_.nodes()) {
      if (before_.find_node(now->name) != nullptr) {
        kept.push_back(now);
      } else {
        add_whole(*now, Kind::kAdded);
      }
    }
    for (const Node* now : kept) compare(*now);
    if (!renewed_.empty()) follow_references(kept);
    std::vector<Difference> all;
    for (auto& [name, difference] : found_) all.push_back(std::move(difference));
    return all;
  }

 private:
  Difference describe(const Node& resource, Kind kind) const {
    return {kind, resource.name, resource.type->name, rules_[resource.type->name]["role"].text()};
  }

  void add_whole(const Node& resource, Kind kind) {
    Difference difference = describe(resource, kind);
    add_aspects(difference.aspects, resource.origin.causes());
    if (difference.aspects.empty()) difference.aspects = suspects(resource, "", false);
    found_[resource.name] = std::move(difference);
  }

  // Looks again at each resource that refers to a renewed one, until no more are renewed.
  void follow_references(const std::vector<const Node*>& kept) {
    std::unordered_map<Symbol, std::vector<const Node*>> users;
    for (const Node* user : kept) {
      for (const Assignment& field : user->properties) {
        visit_calls(field.value, [&](const Value& call) {
          if (native::names_resource(call)) users[native::named_by(call)].push_back(user);
        });
      }
    }
    while (!newly_renewed_.empty()) {
      std::map<Symbol, const Node*> affected;
      for (const Symbol name : std::exchange(newly_renewed_, {})) {
        for (const Node* user : users[name]) affected.emplace(user->name, user);
      }
      for (const auto& [name, user] : affected) compare(*user);
    }
  }

  void compare(const Node& now) {
    const Node& old = *before_.find_node(now.name);
    resource_ = &now;
    changes_.clear();
    if (old.type != now.type) {
      changes_.push_back({"type", Value::string(old.type->name), Value::string(now.type->name), "",
                          true, suspects(now, "", false)});
    } else if (const Symbol was = old_homes_.of(old), is = new_homes_.of(now); was != is) {
      const auto shown = [](Symbol home) { return home.empty() ? Value() : Value::string(home); };
      changes_.push_back(
          {"nested stack", shown(was), shown(is), "", true, suspects(now, "metadata", false)});
    } else {
      compare_fields(old, now);
    }
    if (changes_.empty()) return;

    const bool replaced = std::ranges::any_of(changes_, &FieldChange::replaces);
    Difference difference = describe(now, replaced ? Kind::kReplaced : Kind::kChanged);
    for (const FieldChange& change : changes_) {
      if (change.replaces == replaced) add_aspects(difference.aspects, change.aspects);
    }
    difference.fields = changes_;
    found_[now.name] = std::move(difference);
    const bool renewed = replaced || rules_[now.type->name]["passes_on"].is_true();
    if (renewed && renewed_.insert(now.name).second) newly_renewed_.push_back(now.name);
  }

  void compare_fields(const Node& old, const Node& now) {
    const auto compare_field = [&](const Assignment& field, const Value& was, const Value& is) {
      if (was == is && why_moved(is).empty()) return;
      const std::string name(plain(field.name.text()));
      via_ = field.via;
      compare_values(name, name, was, is);
    };
    for (const Assignment& field : now.properties) {
      const Assignment* was = old.assignment(field.capability, field.name);
      compare_field(field, was != nullptr ? was->value : Value(), field.value);
    }
    for (const Assignment& field : old.properties) {
      if (now.assignment(field.capability, field.name) == nullptr) {
        compare_field(field, field.value, {});
      }
    }
  }

  // `path` is `shown` without its indices.
  void compare_values(const std::string& shown, const std::string& path, const Value& was,
                      const Value& is) {
    if (was.is_map() && is.is_map()) {
      const Value both = merge_maps(was, is);
      for (const Entry& entry : both.entries()) {
        const std::string step = fmt::format(".{}", plain(entry.key.text()));
        compare_values(shown + step, path + step, was[entry.name()], is[entry.name()]);
      }
    } else if (was.is_list() && is.is_list() && was.items().size() == is.items().size()) {
      for (std::size_t i = 0; i < is.items().size(); ++i) {
        compare_values(fmt::format("{}[{}]", shown, i), path, was.items()[i], is.items()[i]);
      }
    } else if (was != is) {
      add_change({shown, was, is}, path);
    } else if (std::string why = why_moved(is); !why.empty()) {
      add_change({shown, was, is, std::move(why)}, path);
    }
  }

  void add_change(FieldChange change, std::string_view path) {
    const bool is_script = holds_script(change.before) || holds_script(change.after) ||
                           names_changed_file(change.after);
    if (is_script && change.remark.empty()) change.remark = "its text changes";
    const auto is_listed = [&](std::string_view key) {
      return std::ranges::any_of(rules_[resource_->type->name][key].items(),
                                 [&](const Value& field) { return overlaps(field.text(), path); });
    };
    change.replaces = !is_ignored(*resource_, path) &&
                      (is_listed("fields") || (is_listed("only_grows") && shrinks(change)) ||
                       (is_listed("once_set") && change.before.is_set() && change.after.is_set()));
    if (via_ != nullptr) add_aspects(change.aspects, via_->causes);
    for (const Value& side : {change.before, change.after}) {
      visit_calls(side, [&](const Value& call) {
        if (!native::names_resource(call)) return;
        const auto other = found_.find(native::named_by(call));
        if (other == found_.end()) return;
        if (other->second.kind != Kind::kChanged || renewed_.contains(other->first)) {
          add_aspects(change.aspects, other->second.aspects);
        }
      });
    }
    if (is_script || (change.aspects.empty() && change.remark.empty())) {
      add_aspects(change.aspects, suspects(*resource_, path, is_script));
    }
    changes_.push_back(std::move(change));
  }

  // The aspects that changed what this field is made from.
  AspectNames suspects(const Node& resource, std::string_view path, bool is_script) const {
    const Step* via = resource.origin.via;
    const auto found = via == nullptr ? influences_.end() : influences_.find(via->subject);
    if (found == influences_.end()) return {};
    const Influence& influence = found->second;
    if (is_script) return influence.software;
    if (is_about_tags(path) && !influence.tags.empty()) return influence.tags;
    return influence.values;
  }

  bool names_changed_file(const Value& value) const {
    if (changed_files_.empty()) return false;
    return any_text(value, [&](std::string_view text) {
      while (!changed_files_.contains(text)) {
        const std::size_t slash = text.find('/');
        if (slash == text.npos) return false;
        text.remove_prefix(slash + 1);
      }
      return true;
    });
  }

  // Why a value that reads the same on both sides means something else now. Empty if it does not.
  std::string why_moved(const Value& value) const {
    std::string why = names_changed_file(value) ? "its text changes" : "";
    if (!value.is_symbolic()) return why;
    visit_calls(value, [&](const Value& call) {
      if (native::names_resource(call) && renewed_.contains(native::named_by(call))) {
        const Difference& other = found_.at(native::named_by(call));
        why = fmt::format("'{}' {}", other.name,
                          other.kind == Kind::kReplaced ? "is replaced" : "changes");
      } else if (call.is_call(calls::kGetInput)) {
        const Input* was = before_.inputs.find(native::named_by(call));
        const Input* is = after_.inputs.find(native::named_by(call));
        if (was == nullptr || is == nullptr || was->value == is->value) return;
        why = fmt::format("the default of '{}' changes", is->name);
      }
    });
    return why;
  }

  const Topology& before_;
  const Topology& after_;
  NestedHomes old_homes_;
  NestedHomes new_homes_;
  Value rules_;
  const Influences& influences_;
  std::set<std::string_view> changed_files_;
  std::map<Symbol, Difference> found_;
  std::set<Symbol> renewed_;  // Whatever refers to one of these changes.
  std::vector<Symbol> newly_renewed_;

  // The comparison at hand.
  const Node* resource_ = nullptr;
  const Step* via_ = nullptr;
  std::vector<FieldChange> changes_;
};

}  // namespace

std::vector<Difference> compare_stacks(const Stack& before, const Stack& after,
                                       const Influences& influences) {
  return StackComparison(before, after, influences).run();
}

}  // namespace mantus
