// The passes, in order:
//
//   load -> resolve -> [ fuse -> weave -> check -> lower -> weave (native) -> check -> emit ]
//
// The part in brackets runs once for each target, in parallel, on a copy of the graph.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "compiler/aspect/aspect_set.h"
#include "compiler/check/check.h"
#include "compiler/driver/job.h"
#include "compiler/lower/stack.h"
#include "compiler/match/substitutions.h"
#include "compiler/model/target.h"
#include "compiler/model/topology.h"
#include "compiler/output/output_file.h"
#include "compiler/weave/report.h"

namespace mantus {

/// How far each target's passes go.
enum class Goal : std::uint8_t {
  kGraph,  ///< Up to the woven graph, checked.
  kStack,  ///< Up to the native resources, when the job has targets, even if checks fail.
  kFiles,  ///< To the end, when the job has targets.
};

/// What the passes made for one target, or for none.
struct TargetResult {
  TargetId target;
  Topology topology;
  Stack stack;                         ///< The native resources, once they are made.
  std::vector<AspectReport> reports;   ///< In turn order, those of the native phase last.
  std::vector<CheckFailure> failures;  ///< Waived and advisory ones too.
  std::vector<OutputFile> files;
  std::string summary;    ///< Lines for a person: how to deploy.
  bool is_sound = false;  ///< Its passes met no error, apart from checks that failed.
};

/// Owns all that its graphs point to.
struct Compilation {
  Compilation(Job asked, Files& files) : job(std::move(asked)), loader(files, job.load) {}

  Job job;
  Loader loader;
  const Document* document = nullptr;
  std::unique_ptr<Substitutions> substitutions;  ///< There once `document` is.
  AspectSet aspects;
  /// One for each of the job's targets, or one for no target. Empty when the input is too broken.
  std::vector<TargetResult> results;
};

/// The folders whose files may be copied into the output, besides the libraries.
std::vector<std::string> trusted_folders(const Compilation& compilation);

/// Writes nothing. It has succeeded when it has added no error to the run's diagnostics.
Compilation& compile(Job job, Goal goal, Run& run);

}  // namespace mantus
