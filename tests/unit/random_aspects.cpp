#include "tests/unit/random_aspects.h"

#include <fmt/format.h>

#include "compiler/support/text.h"

namespace mantus::test {
namespace {

constexpr std::string_view kTypes = R"(tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  t.App:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      level: { type: integer, required: false }
      echo: { type: integer, required: false }
      peers: { type: list, entry_schema: { type: string }, required: false }
    capabilities:
      api: tosca.capabilities.Endpoint
    requirements:
      - calls:
          capability: tosca.capabilities.Endpoint
          relationship: tosca.relationships.ConnectsTo
          occurrences: [0, UNBOUNDED]
  t.Service:
    derived_from: tosca.nodes.Root
    properties:
      level: { type: integer, default: 1 }
    capabilities:
      api: tosca.capabilities.Endpoint
)";

constexpr std::string_view kSubstitution = R"(topology_template:
  substitution_mappings:
    node_type: t.Service
    capabilities: { api: [app, api] }
  inputs:
    level: { type: integer }
  node_templates:
    box: { type: tosca.nodes.Compute }
    app: { type: t.App, properties: { level: { get_input: level } }, requirements: [ host: box ] }
)";

constexpr std::string_view kStart = R"(tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ service.yaml ]
topology_template:
  inputs:
    size: { type: integer, default: 2 }
  node_templates:
)";

// `@` stands for the aspect's name, and `$` for the action's `for_each`.
struct Deed {
  std::string action;
  std::string promise;  // See `Promise`.
  std::string partners;
  std::string sequel;  // A second action, which uses what the first one, `#`, has created.
};

// A type of anchor, with the rules and the actions that suit it.
struct Habitat {
  std::string root;
  std::vector<std::string> rules;
  std::vector<Deed> deeds;
};

const std::string kMark = "set_default, args: { $, metadata: { @: { sel_cur: 'name(R)' } } }";
const std::string kAgent =
    "create_and_connect, args: { $, name: agent, tosca_type: t.App, capability: host }";

const Habitat kServers{
    "tosca.nodes.Compute",
    {"true", "true", "true", "true", "R.host<>", "!R.host<>", "R.binding<>.floatable<>",
     "!R.protects<>", "size(metadata(R)) == 0", "size(causes(R)) == 0", "policies(R)",
     "R.host<>.calls[*]", "R.host<>.exists(a, has(a.level) && a.level > 1)"},
    {{kMark, "% metadata @ \"%\""},
     {"create, args: { $, name: twin, tosca_type: tosca.nodes.Compute }",
      "%.@.twin is tosca.nodes.Compute"},
     {"create, args: { $, name: service, tosca_type: t.Service }",
      "%.@.service.app host -> %.@.service.box", "",
      "set, args: { $, node: created.#, properties: { level: 4 } }"},
     {kAgent, "%.@.agent host -> %"},
     {kAgent, "%.@.agent host -> %", "",
      "connect, args: { $, from: created.#, requirement: calls, to: { sel_cur: 'R.host<>' } }"},
     {kAgent, "", "R.host<>"},
     {"create_and_connect, args: { $, name: client, tosca_type: t.App, capability: host, "
      "requirements: [ calls: { select: { root: t.App, rule: 'has(R.api.port)' } } ] }",
      "%.@.client host -> %"},
     {"create_and_connect, args: { $, name: ssh, tosca_type: mantus.nodes.FirewallRule, "
      "capability: protects, properties: { port: 22, cidr: 10.0.0.0/8 } }"},
     {"create_and_connect, args: { $, name: disk, tosca_type: tosca.nodes.Storage.BlockStorage, "
      "capability: local_storage, direction: from_anchor, properties: { size: 1 GB } }",
      "% local_storage -> %.@.disk"},
     {"add_output, args: { $, name: address, value: { sel_cur: R.public_address } }",
      "output %.@.address"},
     {"add_input, args: { $, name: note, type: string, default: x }", "input %.@.note"},
     {"add_policy, args: { $, name: place, type: tosca.policies.Placement }",
      "policy %.@.place on %"}}};

const Habitat kApps{
    "t.App",
    {"true", "true", "true", "has(R.level)", "!has(R.level)", "has(R.echo) && R.echo > 1",
     "R.calls[]", "!R.calls<>", "has(R.peers) && size(R.peers) > 1", "!R._<> && causes(R) == []"},
    {{kMark, "% metadata @ \"%\""},
     {"set, args: { $, properties: { level: 2 } }", "% property .level"},
     {"set, args: { $, properties: { level: { get_input: size } } }", "% property .level"},
     {"set_default, args: { $, properties: { level: 2 } }", "% property .level"},
     {"set_default, args: { $, capabilities: { api: { properties: { port: 9000 } } } }",
      "% property api.port"},
     {"append, args: { $, properties: { peers: [@] } }", "% property .peers"},
     {"append, args: { $, properties: { peers: { sel_cur: 'names(nodes(tosca.nodes.Compute))' } } "
      "}",
      "% property .peers"},
     {"advise, args: { $, operation: start, before: \"#!/bin/sh\\ntrue\\n\" }",
      "% runs start of @"},
     {"advise, args: { $, operation: create, after: \"#!/bin/sh\\ntrue\\n\", inputs: { AT: { "
      "sel_cur: 'R.host[].public_address' } } }",
      "% runs create of @"},
     {"connect, args: { $, requirement: calls, to: { select: { root: t.App, rule: "
      "'has(R.api.port) && !R.calls[]' } } }"},
     {"disconnect, args: { $, requirement: calls }"},
     {"remove, args: { $ }"},
     {"interpose, args: { $, name: proxy, tosca_type: t.App, requirement: calls, via: calls, "
      "requirements: [ host: { sel_cur: 'R.host[]' } ] }"}}};

const std::vector<Habitat> kHabitats{
    kServers,
    kApps,
    {"tosca.nodes.network.Port",
     {"R.link[].routable<> && !R.floatable<>",
      "R.link[].routable<> && !R.floatable<> && R.binding[].host<>"},
     {{kMark},
      {"create_and_connect, args: { $, name: ip, tosca_type: mantus.nodes.FloatingIP, "
       "capability: floatable }"}}},
    {"mantus.nodes.FirewallRule", {"true", "R.source[]"}, {{kMark}, {"remove, args: { $ }"}}},
    {"tosca.nodes.Root", {"true", "!R._<>"}, {{kMark}}},
};

// Servers and applications have the most to do.
constexpr std::size_t kOdds[] = {0, 0, 0, 1, 1, 1, 2, 3, 4};

std::string write_action(const std::string& action, const std::string& name, const Deed& deed,
                         std::size_t number) {
  const std::string pair = deed.partners.empty() ? "" : fmt::format(", '{}', S", deed.partners);
  const std::string text =
      replace_all(replace_all(action, "@", name), "created.#", fmt::format("created.do{}", number));
  return replace_all(text, "$", fmt::format("for_each: [f{}, R{}]", number, pair));
}

std::string random_server(std::size_t number, std::size_t networks, Dice& dice) {
  std::string text = fmt::format("    s{}: {{ type: tosca.nodes.Compute }}\n", number);
  if (networks == 0 || dice.below(2) == 0) return text;
  return text + fmt::format(
                    "    p{0}: {{ type: tosca.nodes.network.Port, requirements: [ binding: s{0}, "
                    "link: n{1} ] }}\n",
                    number, dice.below(networks));
}

std::string random_app(std::size_t number, std::size_t servers, Dice& dice) {
  const std::string properties =
      dice.one_of({"", "level: 1", "level: { get_input: size }", "peers: [x]",
                   "level: 1, echo: { get_property: [SELF, level] }"});
  const std::string api = dice.one_of({"", "port: 8080"});
  const std::string calls =
      number > 0 && dice.below(2) == 0 ? fmt::format(", calls: a{}", dice.below(number)) : "";
  return fmt::format(
      "    a{}: {{ type: t.App, properties: {{ {} }}, capabilities: {{ api: {{ properties: {{ {} "
      "}} "
      "}} }}, requirements: [ host: s{}{} ] }}\n",
      number, properties, api, dice.below(servers), calls);
}

}  // namespace

std::string random_template(Dice& dice) {
  std::string text(kStart);
  const std::size_t networks = dice.below(3);
  for (std::size_t i = 0; i < networks; ++i) {
    text += fmt::format(
        "    n{0}: {{ type: tosca.nodes.network.Network, properties: {{ cidr: 10.0.{0}.0/24 }} "
        "}}\n",
        i);
    if (dice.below(3) == 0) continue;
    text += fmt::format(
        "    r{0}: {{ type: mantus.nodes.Router }}\n"
        "    leg{0}: {{ type: mantus.nodes.RouterInterface, requirements: [ routable: n{0}, "
        "router: "
        "r{0} ] }}\n",
        i);
  }
  const std::size_t servers = 1 + dice.below(3);
  for (std::size_t i = 0; i < servers; ++i) text += random_server(i, networks, dice);
  const std::size_t apps = dice.below(4);
  for (std::size_t i = 0; i < apps; ++i) text += random_app(i, servers, dice);
  if (dice.below(4) == 0) text += "    v: { type: t.Service, directives: [substitute] }\n";
  return text;
}

std::string substitution_library() { return std::string(kTypes).append(kSubstitution); }

std::string random_aspect(const std::string& name, const std::vector<std::string>& earlier,
                          Dice& dice, std::vector<Promise>& promises) {
  std::string filters = "filters:\n";
  std::string actions = "actions:\n";
  const std::size_t first = kOdds[dice.below(std::size(kOdds))];
  const std::size_t count = 1 + dice.below(2);
  const bool mandatory = dice.below(4) == 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Habitat& habitat =
        kHabitats[i == 0 ? first : (first + 1 + dice.below(2)) % kHabitats.size()];
    const std::string rule = dice.one_of(habitat.rules);
    filters += fmt::format("  f{}: {{ root: {}, rule: '{}', mandatory: {} }}\n", i, habitat.root,
                           rule, mandatory);
    const Deed& deed = habitat.deeds[dice.below(habitat.deeds.size())];
    actions += fmt::format("  do{}: {{ type: {} }}\n", i, write_action(deed.action, name, deed, i));
    if (!deed.sequel.empty())
      actions +=
          fmt::format("  then{}: {{ type: {} }}\n", i, write_action(deed.sequel, name, deed, i));
    if (rule == "true" && !mandatory && !deed.promise.empty())
      promises.push_back({name, habitat.root, replace_all(deed.promise, "@", name)});
  }
  const bool follows = !earlier.empty() && dice.below(3) == 0;
  return (follows ? fmt::format("after: [{}]\n", dice.one_of(earlier)) : "") + filters + actions;
}

}  // namespace mantus::test
