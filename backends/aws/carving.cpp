#include "backends/aws/carving.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/support/text.h"

namespace mantus::aws {
namespace {

// By kind: a half, three eighths and two sixteenths. Most servers are private and name no zone.
constexpr std::array<unsigned, kKindCount> kExtraBits{1, 3, 3, 3, 4, 4};
constexpr unsigned kAddressBits = 32;
constexpr std::size_t kReservedAtStart = 4;

struct Part {
  Cidr range;
  std::optional<SubnetKind> meant_for;
  std::optional<SubnetKind> kind = std::nullopt;
  bool is_pool = false;
};

// Halves `part` until the fixed addresses in each piece agree on its kind.
void divide(Part part, std::span<const FixedAddress> fixed, std::vector<Part>& parts) {
  std::vector<FixedAddress> inside;
  std::ranges::copy_if(fixed, std::back_inserter(inside),
                       [&](const FixedAddress& each) { return part.range.contains(each.address); });
  const bool agree = std::ranges::all_of(
      inside, [&](const FixedAddress& each) { return each.kind == inside.front().kind; });
  if (agree || part.range.prefix() == kLongestPrefix) {
    if (!inside.empty()) part.kind = inside.front().kind;
    parts.push_back(part);
    return;
  }
  for (const unsigned half : {0U, 1U}) {
    if (const std::optional<Cidr> range = part.range.subnet(1, half))
      divide({*range, std::nullopt}, inside, parts);
  }
}

std::vector<Part> parts_of(const Cidr& network, std::span<const FixedAddress> fixed) {
  std::vector<Part> parts;
  std::int64_t offset = 0;
  for (unsigned index = 0; index < kKindCount; ++index) {
    const std::optional<Cidr> start = network.host(offset);
    if (!start) break;
    const unsigned prefix = std::min(network.prefix() + kExtraBits.at(index), kLongestPrefix);
    divide({start->widened(prefix), SubnetKind::at(index)}, fixed, parts);
    offset += std::int64_t{1} << (kAddressBits - prefix);
  }
  return parts;
}

template <typename Fits>
bool take_pool(std::vector<Part>& parts, SubnetKind kind, const Fits& fits) {
  const auto found = std::ranges::find_if(parts, fits);
  if (found == parts.end()) return false;
  found->kind = kind;
  found->is_pool = true;
  return true;
}

}  // namespace

std::string SubnetKind::name() const {
  return fmt::format("{}_{}", is_public ? "public" : "private", zone_letter());
}

std::string Subnet::name() const {
  if (is_pool) return kind.name();
  return fmt::format("{}_{}", kind.name(), replace_all(range.address(), ".", "_"));
}

bool Subnet::reserves(const Cidr& address) const {
  return address < range.host(kReservedAtStart) || address == range.host(-1);
}

std::size_t Subnet::capacity() const {
  return (std::size_t{1} << (kAddressBits - range.prefix())) - kReservedAtStart - 1;
}

std::vector<Subnet> carve(const Cidr& network, std::span<const FixedAddress> fixed,
                          std::bitset<kKindCount> wanted) {
  std::vector<Part> parts = parts_of(network, fixed);
  for (const FixedAddress& each : fixed) wanted.set(each.kind.index());

  std::vector<SubnetKind> displaced;
  for (unsigned index = 0; index < kKindCount; ++index) {
    const SubnetKind kind = SubnetKind::at(index);
    if (!wanted.test(index)) continue;
    const auto is_claimed = [&](const Part& part) { return part.kind == kind; };
    const auto is_its_own = [&](const Part& part) {
      return part.meant_for == kind && part.kind.value_or(kind) == kind;
    };
    if (!take_pool(parts, kind, is_its_own) && !take_pool(parts, kind, is_claimed))
      displaced.push_back(kind);
  }
  for (const SubnetKind kind : displaced)
    take_pool(parts, kind, [](const Part& part) { return !part.kind; });

  std::vector<Subnet> subnets;
  for (const Part& part : parts) {
    if (part.kind) subnets.push_back({part.range, *part.kind, part.is_pool});
  }
  return subnets;
}

}  // namespace mantus::aws
