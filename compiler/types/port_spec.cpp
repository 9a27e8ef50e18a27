#include "compiler/types/port_spec.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"

namespace mantus::tosca {
namespace {

constexpr Error<std::string_view, std::string_view> kPortOutside{"constraint",
                                                                 "'{}' has to lie within '{}'"};
constexpr Error<std::string> kNoPort{"missing-property", "{} needs a port or a range of ports"};

const Symbol kPortSpec{"tosca.datatypes.network.PortSpec"};
constexpr std::pair<std::string_view, std::string_view> kPortsAndRanges[] = {
    {"source", "source_range"}, {"target", "target_range"}};

bool has_a_port(const Value& spec, const Subject& subject, Diagnostics& diags) {
  const auto is_given = [&](const auto& keys) {
    return spec[keys.first].is_set() || spec[keys.second].is_set();
  };
  const std::string_view protocol = spec["protocol"].text();
  if ((protocol != "tcp" && protocol != "udp") || std::ranges::any_of(kPortsAndRanges, is_given))
    return true;
  diags.report(kNoPort, spec.span(), subject.text())
      .help("add 'source', 'target', 'source_range' or 'target_range'");
  return false;
}

bool has_ports_in_ranges(const Value& spec, Diagnostics& diags) {
  return std::ranges::all_of(kPortsAndRanges, [&](const auto& keys) {
    const Value& port = spec[keys.first];
    const std::span<const Value> ends = spec[keys.second].items();
    if (!port.is_number() || ends.size() != 2 || !std::ranges::all_of(ends, &Value::is_number) ||
        (ends[0].as_integer() <= port.as_integer() && port.as_integer() <= ends[1].as_integer()))
      return true;
    diags.report(kPortOutside, port.span(), keys.first, keys.second).help("change one of the two");
    return false;
  });
}

}  // namespace

bool keeps_port_rules(const Value& value, const Type& type, const Subject& subject,
                      Diagnostics& diags) {
  return type.identity != kPortSpec ||
         (has_a_port(value, subject, diags) && has_ports_in_ranges(value, diags));
}

}  // namespace mantus::tosca
