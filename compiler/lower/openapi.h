// What a gateway takes from an OpenAPI or Swagger file: its methods and paths.
#pragma once

#include "compiler/support/source.h"
#include "compiler/value/value.h"

namespace mantus {

class Diagnostics;
class SourceManager;

/// The operations of `file`, as a list of `GET /path`. Reports what a gateway would lose to its
/// callers' harm, such as `security`. Invalid after a report, when there is no operation.
Value openapi_routes(const SourceFile& file, Span named_at, SourceManager& sources,
                     Diagnostics& diags);

}  // namespace mantus
