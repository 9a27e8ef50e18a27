// The functions by which rules read the files of a serverless application. A path is seen from the
// file that writes it, and has to pass the guard in `boot/embedding.h`.
#pragma once

#include <span>

#include "compiler/expr/expression.h"

namespace mantus {

/// `pack(folder)` writes a zip file into the output. It gives the `path`, which holds a digest, the
/// size in `bytes`, and the `files` in it. Given a zip file, it takes that as it is, with no
/// `files`. `api_routes(file)` gives the operations of an OpenAPI or Swagger file, as `GET /path`.
std::span<const Function> serverless_functions();

}  // namespace mantus
