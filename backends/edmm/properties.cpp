#include "backends/edmm/properties.h"

#include <algorithm>

#include "backends/standards.h"
#include "compiler/lower/unread.h"
#include "compiler/model/fold.h"
#include "compiler/model/vocabulary.h"
#include "compiler/support/diagnostics.h"

namespace mantus::edmm {
namespace {

constexpr Error<Symbol, Symbol> kSameProperty{"name-collision",
                                              "two values of '{}' would both be property '{}'"};

const Symbol kDatabase{"tosca.nodes.Database"};
const Symbol kAuthorizes{"authorizes"};
const Symbol kPublicKey{"public_key"};
const Symbol kPort{"port"};
const Symbol kOs{"os"};
const Symbol kMachineImage{"machine_image"};
const Symbol kDistribution{"distribution"};

/// The properties that EDMM's tools know by another name.
struct Renamed {
  Symbol type;
  Symbol tosca;
  Symbol edmm;
};
const Renamed kRenamed[] = {{types::kCompute, Symbol("os.type"), Symbol("os_family")},
                            {types::kCompute, Symbol("image"), kMachineImage},
                            {types::kCompute, Symbol("flavor"), Symbol("instance_type")},
                            {kDatabase, Symbol("name"), Symbol("schema_name")}};

Symbol property_name(const Entity& entity, const Assignment& assigned) {
  const Symbol name = full_name(assigned);
  for (const Renamed& each : kRenamed) {
    if (name == each.tosca && entity.type->is(each.type)) return each.edmm;
  }
  return name_for(name);
}

}  // namespace

void Properties::put(Symbol name, const Value& value) {
  if (!value.is_present() || value.is_invalid()) return;
  const auto same = std::ranges::find(entries_, name, &Entry::name);
  if (same == entries_.end()) {
    entries_.emplace_back(name, value);
  } else if (same->value != value) {
    lowering_.diags
        .report(kSameProperty, owner_.origin.span, name_of(owner_, lowering_.source), name)
        .help("rename one of them");
  }
}

void Properties::add_parts(Symbol name, const Value& written) {
  const Value value = fold(written, lowering_.source, lowering_.diags);
  if (!value.is_symbolic() || value.is_call()) return add(name, value.at(written.span()));
  for (const Entry& part : value.entries())
    add_parts(name_for(dotted(name, part.name())), part.value);
  for (std::size_t i = 0; i < value.items().size(); ++i)
    add_parts(Symbol(fmt::format("{}_{}", name, i)), value.items()[i]);
}

void Properties::add_stated() {
  for (const Assignment& assigned : stated_properties(owner_))
    add_parts(property_name(owner_, assigned), assigned.value);
}

void Properties::add_well_known() {
  const Node& node = reader_;
  const auto offer = [&](Symbol name, const Value& value) {
    if (std::ranges::find(entries_, name, &Entry::name) == entries_.end()) add(name, value);
  };
  if (!node.type->is(types::kCompute)) {
    for (const CapabilityDef* capability : node.type->capabilities) {
      if (capability->type->is(types::kEndpoint)) offer(kPort, node.get(capability->name, kPort));
    }
    return;
  }
  offer(kMachineImage, node.get(kOs, kDistribution));
  for (const Edge& edge : lowering_.source.edges_to(node.id(), kAuthorizes))
    add(kPublicKey, lowering_.source[edge.from].get(kPublicKey));
}

}  // namespace mantus::edmm
