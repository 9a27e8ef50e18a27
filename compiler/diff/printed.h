// Takes the inventory of the files that an emitter printed. It goes by the layout of Mantus's own
// HOT, CloudFormation, HCL, Kubernetes and Compose files, which is many times faster than parsing
// them; a system test holds it against real parsers. Other files give nothing.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace mantus {

class Value;

/// Each file's text by its path.
using PrintedFiles = std::map<std::string_view, std::string_view>;

/// In the form of `inventory.h`. A resource of one of Heat's nested templates is `FILE:ID`.
/// A claim on Kubernetes is `[NAMESPACE/][STATEFUL_SET/]NAME`.
std::string take_inventory(const PrintedFiles& files, const Value& settings);

}  // namespace mantus
