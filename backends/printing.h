// What the emitters of stacks share: order, ids, and comments.
#pragma once

#include <functional>
#include <memory_resource>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/boot/shell.h"
#include "compiler/lower/stack.h"

namespace mantus {

/// By name, which keeps a node's resources together and does not depend on the template's order.
std::vector<const Node*> in_print_order(const Topology& graph);

std::vector<const Output*> outputs_of(const Stack& stack);

/// One space of ids in the output. Two names with one id are an error, never a merge.
class IdSpace {
 public:
  explicit IdSpace(Diagnostics& diags) : diags_(diags) {}

  void reserve(std::size_t count) { owners_.reserve(count); }
  /// Gives the id back, as text in the arena.
  std::string_view claim(std::string_view id, Symbol name, const Origin& origin);
  bool has(std::string_view id) const { return owners_.contains(id); }

 private:
  struct Owner {
    Symbol name;
    Span span;
  };

  Diagnostics& diags_;
  std::set<std::pair<Span, Span>> reported_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::string_view, Owner> owners_{&memory_};
};

/// `web.port` as `web_port`: letters, digits, `_` and `-`, starting with a letter or `_`.
std::string snake_id(Symbol name);
/// `web.port` as `WebPort`.
std::string camel_id(Symbol name);

/// The first line of every file.
void append_banner(std::string& out);

/// Appends what `print` does for each resource, on all cores, with blank lines between them. A
/// comment names the node that the resources below it came from.
void append_resources(std::string& out, std::span<const Node* const> resources, std::size_t indent,
                      Diagnostics& diags,
                      const std::function<void(std::string&, const Node&, Diagnostics&)>& print);

/// Names the node that `resource` came from, unless `previous`, which may be null, did too.
void append_source_comment(std::string& out, const Node& resource, const Node* previous,
                           std::size_t indent);

/// A resource's own fields, or its options, as a map. Unset when there are none.
Value fields_of(const Node& resource, Symbol capability = {});

/// The entries whose values are set. Unset when there are none.
Value map_of_set(std::initializer_list<Entry> entries);
/// Trimmed. Unset when there is no text.
Value description_of(std::string_view text);

}  // namespace mantus
