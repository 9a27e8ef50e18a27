#include "compiler/commands/commands.h"
#include "compiler/driver/job.h"
#include "compiler/driver/run.h"
#include "compiler/fetch/vendor.h"
#include "compiler/yaml/read.h"

namespace mantus {

void run_fetch(const Options& options, Run& run) {
  std::optional<Job> job = make_job(options, options.file(), run);
  if (!job) return;
  Vendor vendor(job->load.project_folder, options.update, run.files, run.diags);
  if (run.diags.has_errors()) return;
  job->load.download = [&](const std::string& url, Span span) { return vendor.obtain(url, span); };
  Loader loader(run.files, job->load);
  Diagnostics of_templates;
  const Document* entry = loader.load_entry(job->file, of_templates);
  for (const Value& aspect : job->aspects) {
    if (entry == nullptr || !run.files.is_file(aspect.text())) continue;
    const Value root = read_yaml(aspect.text(), aspect.span(), run.files, of_templates);
    loader.load_types_of(root, aspect.text(), *entry, of_templates);
  }
  // A download that is no TOSCA file, such as a login page, is not worth keeping.
  if (of_templates.has_errors()) run.diags.merge(std::move(of_templates));
  run.summary += vendor.commit();
}

}  // namespace mantus
