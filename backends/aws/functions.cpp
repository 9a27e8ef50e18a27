#include "backends/aws/functions.h"

#include <array>

#include "backends/aws/layout.h"
#include "backends/aws/loops.h"
#include "compiler/lower/entity_function.h"
#include "compiler/support/diagnostics.h"

namespace mantus::aws {
namespace {

using Kind = Value::Kind;

constexpr Error<std::int64_t, Symbol> kNoSize{
    "no-size", "the catalog of aws has no size that takes the {} ports of '{}'"};

Value interfaces(Mapper& mapper, const Node& server) {
  std::vector<Value> ports;
  for (const Node* port : mapper.state<Layout>().interfaces_of(server))
    ports.push_back(Value::entity(*port));
  return Value::list(ports);
}

Value has_own_interfaces(Mapper& mapper, const Node& server) {
  const std::span<const Node* const> ports = mapper.state<Layout>().interfaces_of(server);
  if (ports.empty() || mapper.policies.scaling(server).is_set()) return Value::boolean(false);
  return Value::boolean(ports.size() > 1 || mapper.policies.exists(*ports.front()) ||
                        mapper.state<AddressLoops>().holds(server));
}

Value instance_type(Mapper& mapper, const Node& server) {
  const std::int64_t ports = std::ssize(mapper.state<Layout>().interfaces_of(server));
  const bool is_clustered = mapper.policies.placement(server)["affinity"].text() == "together";
  const auto suits = [&](const Value& size) {
    const Value& most = size["interfaces"];
    return (!most.is_set() || most.as_integer() >= ports) &&
           !(is_clustered && size["burstable"].is_true());
  };
  const Value least = mapper.catalog.machine(server);
  if (least.is_invalid() || suits(least)) return least;
  for (const Catalog::Size& size : mapper.catalog.sizes("aws", Symbol("sizes"))) {
    if (size.automatic && suits(size.entry) && size.offer.cpus >= least["cpus"].as_number() &&
        size.offer.memory >= least["memory"].as_number() &&
        size.entry["architecture"].text() == least["architecture"].text())
      return size.entry;
  }
  mapper.lowering.diags.report(kNoSize, server.origin.span, ports, server.name)
      .help("give it fewer ports, or list such a size in the catalogs/ folder of a library");
  return Value::invalid();
}

template <TagText kAllowed>
Value tags(const Invocation& call) {
  return tags_for(mapper_of(call), *call.arguments[0].members().front(),
                  call.arguments.size() > 1 ? call.arguments[1] : Value(), kAllowed);
}

constexpr std::array kFunctions{
    Function{"layout", 1, 1, Kind::kMap, false, true, kOfNode<layout_of>, "e"},
    Function{"seats", 1, 1, Kind::kList, false, true, kOfNode<seats_of>, "e"},
    Function{"placed_zone", 1, 1, Kind::kMap, false, true, kOfNode<placed_zone>, "e"},
    Function{"interfaces", 1, 1, Kind::kList, false, true, kOfNode<interfaces>, "e"},
    Function{"has_own_interfaces", 1, 1, Kind::kBoolean, false, true, kOfNode<has_own_interfaces>,
             "e"},
    Function{"instance_type", 1, 1, Kind::kMap, false, true, kOfNode<instance_type>, "e"},
    Function{"firewalls", 1, 1, Kind::kList, false, true, kOfNode<firewalls_of>, "e"},
    Function{"permissions", 1, 1, Kind::kList, false, true, kOfNode<permissions_of>, "e"},
    Function{"unreachable_sources", 1, 1, Kind::kEntities, false, true,
             kOfNode<unreachable_sources>, "e"},
    Function{"ec2_tags", 1, 2, Kind::kUnset, false, true, tags<TagText::kAny>, "ev"},
    Function{"plain_tags", 1, 2, Kind::kUnset, false, true, tags<TagText::kPlain>, "ev"},
};

}  // namespace

std::span<const Function> functions() { return kFunctions; }

}  // namespace mantus::aws
