// An inventory lists what a build has that a later one could replace: the resources that the
// settings under `replacement` name, with the fields that those list.
//
//   mantus-inventory 1
//   parameter ImageUbuntu #e3b0c44298fc
//   resource Web AWS::EC2::Instance Front
//    SubnetId #7d1f0a3c55e2 NetSubnetPrivateA
//
// A resource has its id in the target's terms, its type, and its nested stack if it has one. A
// field has its number or a digest of its text, and then the resources and parameters that it
// names.
#pragma once

#include <string>
#include <string_view>

#include "compiler/lower/stack.h"

namespace mantus {

inline constexpr std::string_view kInventoryHeader = "mantus-inventory 1\n";

/// The bytes of a size as Kubernetes writes it, such as `5Gi`.
std::optional<double> bytes_in(std::string_view size);

/// `text` as one word of an inventory.
std::string inventory_word(std::string_view text);

/// As far as `compare_stacks` needs it. Nothing when the text is no inventory of this version.
std::optional<Stack> read_inventory(std::string_view text, const Value& settings);

}  // namespace mantus
