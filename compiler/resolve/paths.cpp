#include "compiler/resolve/paths.h"

#include <algorithm>

#include "compiler/model/vocabulary.h"
#include "compiler/resolve/editing.h"
#include "compiler/support/diagnostics.h"
#include "compiler/types/call_syntax.h"

namespace mantus::tosca {
namespace {

using Path = std::span<const Value>;
using Text = std::string_view;

constexpr Error<Text> kKeywordHere{"misplaced-keyword", "{} has no meaning here"};
constexpr Warning<Symbol> kHostOfEdge{
    "misplaced-keyword", "a relationship has no HOST, so this reads the hosts of its source, '{}'"};
constexpr Warning<Symbol> kPolicyByType{"bent-value", "this type is read as its one policy, '{}'"};
constexpr Error<Symbol, Text> kNoSuchHost{"no-such-host", "no node that hosts '{}' has '{}'"};
constexpr Error<> kShortPath{"bad-path",
                             "the path ends before it names a property or an attribute"};

const Symbol kRootPolicy{"tosca.policies.Root"};
const Symbol kHost{"host"};
constexpr std::size_t kLongestPath = 100;

bool is_all(const Value& step) { return step.text() == "ALL"; }
bool is_index(const Value& step) { return step.is(Value::Kind::kInteger) || is_all(step); }

// A property of a capability that has no value, and gets none from a deployment.
bool is_unassigned(const Node& node, Symbol capability, const Value& name) {
  return !capability.empty() && !node.get(capability, name.symbol()).is_present() &&
         node.attribute_definition(capability, name.symbol()) == nullptr;
}

class PathWalk {
 public:
  PathWalk(const Value& call, const Site& site, const Topology& topology,
           const InlineValue& inline_value, Diagnostics& diags)
      : call_(call),
        site_(site),
        topology_(topology),
        end_(call, topology, inline_value, diags),
        diags_(diags) {}

  Value start() const {
    const Entity* self = site_.self;
    const Path path = call_.arguments().subspan(1);
    const Value& first = call_.arguments().front();
    const Text word = first.text();
    if (path.size() > kLongestPath) return end_.refuse_step(path.back(), "so long a path");
    if (first.is_call()) return call_;
    if (first.members().size() == 1) return from(*first.members().front(), path);
    // A capability type knows no node, so there SELF may mean the capability.
    if (word == "SELF" && !site_.capability.empty() && end_.reads_value() &&
        end_.member(*self, {}, path[0]) == nullptr &&
        end_.member(*self, site_.capability, path[0]) != nullptr)
      return end_.read(*self, site_.capability, path);
    if (is_keyword(first) && !(word == "HOST" && topology_.find_node(first.symbol()) != nullptr)) {
      const Edge* edge = self != nullptr ? self->as_edge() : nullptr;
      if (self != nullptr && word == "SELF") return from(*self, path);
      if (edge != nullptr && word != "HOST") return from(*edge, call_.arguments());
      const Node* node = edge != nullptr   ? &topology_[edge->from]
                         : self != nullptr ? self->as_node()
                                           : nullptr;
      if (edge != nullptr)
        diags_.report(kHostOfEdge, first.span(), node->name).help("write [SOURCE, host, ...]");
      if (node != nullptr && word == "HOST") return from_host(*node, path);
      diags_.report(kKeywordHere, first.span(), word).help("name the node instead");
      return Value::invalid();
    }
    const Symbol name = first.symbol();
    if (const Node* node = topology_.find_node(name)) {
      return is_index(path.front()) ? pick(copies_of(*node), path) : from(*node, path);
    }
    if (const Collective* group = topology_.groups.find(name)) return from(*group, path);
    if (const Collective* policy = topology_.policies.find(name)) return from(*policy, path);
    if (const std::vector<const Entity*> edges = made_from(name); !edges.empty())
      return pick(edges, path);
    if (const Collective* unused = topology_.relationship_templates.find(name))
      return from(*unused, path);
    if (const Node* left_out = is_all(path.front()) ? without_copies(name) : nullptr) {
      return from(*left_out, path.subspan(1)).is_invalid() ? Value::invalid()
                                                           : Value::list({}).at(call_.span());
    }
    if (const Collective* policy = only_policy_of(name)) {
      diags_.report(kPolicyByType, first.span(), policy->name).help("write the policy's name");
      return from(*policy, path);
    }
    report_unknown_node(first, topology_, diags_);
    return Value::invalid();
  }

 private:
  // The capability that `path` reads, which may be the node itself. `path` loses its name.
  std::optional<Symbol> owner_of(const Node& node, Path& path) const {
    if (path.size() > 1 && end_.member(node, path[0].symbol(), path[1]) != nullptr) {
      const Symbol capability = path[0].symbol();
      path = path.subspan(1);
      return capability;
    }
    return end_.member(node, {}, path[0]) != nullptr ? std::optional(Symbol()) : std::nullopt;
  }

  std::vector<const Entity*> copies_of(const Node& first) const {
    std::vector<const Entity*> copies;
    for (const Node* node = &first; node != nullptr;) {
      copies.push_back(node);
      node = topology_.find_node(copy_name(first.name, static_cast<std::uint32_t>(copies.size())));
    }
    return copies;
  }

  // A template with a count of 0 stays in the graph as a removed node.
  const Node* without_copies(Symbol name) const {
    for (std::uint32_t index = 0; index < topology_.node_slots(); ++index) {
      if (const Node& node = topology_[NodeId{index}]; node.name == name) return &node;
    }
    return nullptr;
  }

  // xOpera's templates, which build on the Simple Profile, name a policy by its type.
  const Collective* only_policy_of(Symbol type) const {
    const Collective* found = nullptr;
    for (const Collective& policy : topology_.policies) {
      if (policy.type->name != type || !policy.type->is(kRootPolicy)) continue;
      if (found != nullptr) return nullptr;
      found = &policy;
    }
    return found;
  }

  std::vector<const Entity*> made_from(Symbol relationship_template) const {
    const auto names_it = [&](const Assignment& each) {
      return each.name == kTemplateName && each.value.symbol() == relationship_template;
    };
    std::vector<const Entity*> found;
    for (const Edge* edge : topology_.edges()) {
      if (std::ranges::any_of(edge->attributes, names_it)) found.push_back(edge);
    }
    return found;
  }

  std::vector<const Entity*> list(const Topology::Edges& edges, Symbol requirement) const {
    std::vector<const Entity*> found;
    for (const Edge& edge : edges) {
      if (requirement.empty() || edge.requirement() == requirement) found.push_back(&edge);
    }
    std::ranges::sort(found, {}, &Entity::index);
    return found;
  }

  // Goes on from the member that an index at the start of `path` chooses, or else from the first.
  Value pick(const std::vector<const Entity*>& members, Path path, bool to_target = false) const {
    const auto go_on = [&](const Entity* each, Path rest) {
      return to_target ? from_requirement(*each->as_edge(), rest) : from(*each, rest);
    };
    if (members.empty()) return call_;
    if (path.empty() || !is_index(path[0])) return go_on(members.front(), path);
    if (is_all(path[0])) {
      std::vector<Value> all;
      // The results of a further ALL join the same list.
      const bool merges = std::ranges::any_of(path.subspan(1), is_all);
      for (const Entity* each : members) {
        const Value found = go_on(each, path.subspan(1));
        std::ranges::copy(merges && found.is_list() ? found.items() : std::span(&found, 1),
                          std::back_inserter(all));
      }
      return std::ranges::any_of(all, &Value::is_invalid) ? Value::invalid()
                                                          : Value::list(all).at(call_.span());
    }
    const auto index = static_cast<std::size_t>(path[0].as_integer());
    if (index < members.size()) return go_on(members[index], path.subspan(1));
    if (!topology_.undecided_counts.empty()) return call_;
    return end_.refuse_step(path[0], fmt::format("a list of {}", members.size()));
  }

  Value from(const Entity& entity, Path path) const {
    if (entity.type->is_invalid) return Value::invalid();
    if (path.empty()) {
      diags_.report(kShortPath, call_.span()).help("add its name");
      return Value::invalid();
    }
    if (path[0].is_call()) return call_;
    if (const Node* node = entity.as_node()) return from_node(*node, path);
    const Edge* edge = entity.as_edge();
    const Text word = edge != nullptr ? path[0].text() : "";
    // The examples of TOSCA 1.x read the capability's values as if they were the target's own.
    if (Path rest = path.subspan(1);
        word == "TARGET" && !rest.empty() && end_.reads_value() &&
        !owner_of(topology_[edge->to], rest) &&
        end_.member(topology_[edge->to], edge->capability, rest[0]) != nullptr) {
      return end_.read(topology_[edge->to], edge->capability, rest);
    }
    if (word == "SOURCE" || word == "TARGET") {
      return from(topology_[word == "SOURCE" ? edge->from : edge->to], path.subspan(1));
    }
    if (word == "CAPABILITY" && path.size() > 1)
      return from_capability(topology_[edge->to], edge->capability, path.subspan(1));
    if (call_.is_call(unbound::kGetOperationOutput) &&
        interface_named(*entity.type, path[0].symbol()) != nullptr)
      return end_.read_output(entity, path);
    // Files of TOSCA 1.0 write SELF for the node in whose requirement a relationship stands.
    Path of_source = path;
    if (edge != nullptr && (!end_.reads_value() || (end_.member(entity, {}, path[0]) == nullptr &&
                                                    owner_of(topology_[edge->from], of_source)))) {
      return from(topology_[edge->from], path);
    }
    return end_.read(entity, {}, path);
  }

  Value from_node(const Node& node, Path path) const {
    const Text word = path.size() > 2 ? path[0].text() : "";
    if (word == "RELATIONSHIP") return through(node, path.subspan(1), false);
    if (word == "CAPABILITY") {
      if (node.type->capabilities.find(path[1].symbol()) != nullptr) {
        return from_capability(node, path[1].symbol(), path.subspan(2));
      }
      return end_.refuse_member(node, "capability", path[1], node.type->capabilities.names());
    }
    if (!end_.reads_value()) return end_.read_other(node, path);
    if (const std::optional<Symbol> owner = owner_of(node, path)) {
      // A web server has both a capability and a requirement named `host`.
      if (is_unassigned(node, *owner, path[0])) {
        for (const Edge& edge : topology_.edges_from(node.id(), *owner)) {
          if (edge.requirement() == *owner &&
              topology_[edge.to].get(edge.capability, path[0].symbol()).is_present())
            return from_requirement(edge, path);
        }
      }
      return end_.read(node, *owner, path);
    }
    const Symbol name = path[0].symbol();
    if (path.size() > 1 && (node.type->requirements.find(name) != nullptr ||
                            !list(topology_.edges_from(node.id(), name), name).empty())) {
      return through(node, path, true);
    }
    if (path.size() > 1 && node.type->capabilities.find(name) != nullptr)
      return end_.read(node, name, path.subspan(1));
    return end_.read(node, {}, path);
  }

  Value through(const Node& node, Path path, bool to_target) const {
    const Symbol name = path[0].symbol();
    const std::vector<const Entity*> edges = list(topology_.edges_from(node.id(), name), name);
    if (edges.empty() && node.type->requirements.find(name) == nullptr) {
      return end_.refuse_member(node, "requirement", path[0], node.type->requirements.names());
    }
    if (edges.empty() && path.size() > 1 && is_all(path[1]) && site_.emptied != nullptr &&
        site_.emptied->contains({node.id(), name}))
      return Value::list({}).at(call_.span());
    return pick(edges, path.subspan(1), to_target);
  }

  // In TOSCA 1.x, a requirement's name leads to the capability, the node or the relationship.
  Value from_requirement(const Edge& edge, Path path) const {
    const Node& target = topology_[edge.to];
    if (path.empty() || target.type->is_invalid) return from(target, path);
    if (end_.member(target, edge.capability, path[0]) != nullptr) {
      const bool node_has_it = target.assignment(edge.capability, path[0].symbol()) == nullptr &&
                               target.assignment({}, path[0].symbol()) != nullptr;
      return end_.read(target, node_has_it ? Symbol() : edge.capability, path);
    }
    Path rest = path;
    return !owner_of(target, rest) && end_.member(edge, {}, path[0]) != nullptr
               ? end_.read(edge, {}, path)
               : from(target, path);
  }

  Value from_capability(const Node& node, Symbol capability, Path path) const {
    if (path[0].text() != "RELATIONSHIP") return end_.read(node, capability, path);
    return pick(list(topology_.edges_to(node.id(), capability), {}), path.subspan(1));
  }

  const Node* host_of(const Node& node) const {
    for (const Edge& edge : topology_.edges_from(node.id())) {
      if (edge.requirement() == kHost || edge.type->is(types::kHostedOn))
        return &topology_[edge.to];
    }
    return nullptr;
  }

  // Unset when no host has what `path` names. A capability with no value is a match only on
  // request.
  Value search(std::span<const Node* const> hosts, Path path, bool takes_unassigned) const {
    for (const Node* host : hosts) {
      if (host->type->is_invalid) return Value::invalid();
      if (!end_.reads_value()) {
        if (!call_.is_call(unbound::kGetArtifact) || has_artifact(*host, path[0]))
          return from(*host, path);
        continue;
      }
      Path rest = path;
      const std::optional<Symbol> owner = owner_of(*host, rest);
      if (owner && (takes_unassigned || !is_unassigned(*host, *owner, rest[0])))
        return from(*host, path);
    }
    if (!end_.reads_value()) return {};
    for (const Node* host : hosts) {
      for (const CapabilityDef* capability : host->type->capabilities) {
        if (end_.member(*host, capability->name, path[0]) != nullptr &&
            (takes_unassigned || !is_unassigned(*host, capability->name, path[0])))
          return end_.read(*host, capability->name, path);
      }
    }
    return {};
  }

  Value from_host(const Node& guest, Path path) const {
    const Node* last = &guest;
    std::vector<const Node*> hosts;
    while (const Node* host = hosts.size() < kLongestPath ? host_of(*last) : nullptr)
      last = hosts.emplace_back(host);
    for (const bool takes_unassigned : {false, true}) {
      if (Value found = search(hosts, path, takes_unassigned); found.is_set()) return found;
    }
    if (last->substitute || last->type->requirements.find(kHost) != nullptr) return call_;
    if (!last->type->is_invalid) {
      diags_.report(kNoSuchHost, call_.span(), guest.name, path[0].text())
          .help(hosts.empty() ? "it has no host: write SELF, or a node's name"
                : last->type->is(types::kCompute)
                    ? "check the name"
                    : fmt::format("check the name. If '{}' is abstract, give it the directive "
                                  "'substitute'",
                                  last->name));
    }
    return Value::invalid();
  }

  const Value& call_;
  const Site& site_;
  const Topology& topology_;
  PathEnd end_;
  Diagnostics& diags_;
};

}  // namespace

bool is_keyword(const Value& start) {
  const Text word = start.text();
  return word == "SELF" || word == "HOST" || word == "SOURCE" || word == "TARGET";
}

Value bind_path(const Value& call, const Site& site, const Topology& topology,
                const InlineValue& inline_value, Diagnostics& diags) {
  return PathWalk(call, site, topology, inline_value, diags).start();
}

}  // namespace mantus::tosca
