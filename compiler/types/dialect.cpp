#include "compiler/types/dialect.h"

#include <utility>

namespace mantus {
namespace {

constexpr std::pair<std::string_view, Dialect> kNames[] = {
    {"tosca_simple_yaml_1_0", Dialect::k10},
    {"tosca_simple_yaml_1_1", Dialect::k11},
    {"tosca_simple_yaml_1_2", Dialect::k12},
    {"tosca_simple_yaml_1_3", Dialect::k13},
    {"tosca_2_0", Dialect::k20},
    {"tosca_light_yaml_1_0", Dialect::k13},
    {"tosca_simple_yaml_1_0_0", Dialect::k10},
    {"tosca_simple_yaml_1_1_0", Dialect::k11},
    {"tosca_simple_yaml_1_2_0", Dialect::k12},
    {"tosca_simple_yaml_1_3_0", Dialect::k13},
    {"tosca_simple_profile_for_nfv_1_0", Dialect::k10},
    {"tosca_simple_profile_for_nfv_1_0_0", Dialect::k10},
};
constexpr std::size_t kStandardNames = 6;
constexpr std::string_view kNumbers[] = {"1.0", "1.1", "1.2", "1.3", "2.0"};
constexpr std::string_view kUrl = "http://docs.oasis-open.org/tosca/ns/simple/yaml/";

}  // namespace

std::optional<Dialect> parse_dialect(std::string_view name) {
  for (const auto& [spelling, dialect] : kNames) {
    if (name == spelling) return dialect;
    if (name.starts_with(kUrl) && name.substr(kUrl.size()) == number_of(dialect)) return dialect;
  }
  return std::nullopt;
}

std::vector<Symbol> dialect_names() {
  std::vector<Symbol> names;
  for (std::size_t i = 0; i < kStandardNames; ++i) names.emplace_back(kNames[i].first);
  return names;
}

std::string_view number_of(Dialect dialect) { return kNumbers[static_cast<std::size_t>(dialect)]; }

}  // namespace mantus
