// Prints a stack as a CloudFormation template, or as nested ones where its servers ask for that.
#pragma once

#include <string>
#include <vector>

#include "compiler/lower/stack.h"

namespace mantus {

std::vector<OutputFile> emit_cloudformation(const Stack& stack, Diagnostics& diags);
std::string deploy_cloudformation(const Stack& stack, std::string_view folder);

}  // namespace mantus
