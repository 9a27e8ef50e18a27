// Reads a stack back from the files that an emitter printed, as far as `compare_stacks` needs it:
// the resources that the settings under `replacement` name, with the fields that those list.
//
// It goes by the layout of Mantus's own HOT, CloudFormation and HCL, which is many times faster
// than parsing them. A field's value is its printed text, followed by the resources and parameters
// that it names. Other files give nothing.
#pragma once

#include <map>
#include <string_view>

#include "compiler/lower/stack.h"

namespace mantus {

/// Each file's text by its path.
using PrintedFiles = std::map<std::string_view, std::string_view>;

/// A resource is named by its id in the target's terms. One of a nested template is `FILE:ID`.
Stack read_printed(const PrintedFiles& files, const Value& settings);

}  // namespace mantus
