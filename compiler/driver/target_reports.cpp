#include "compiler/driver/target_reports.h"

#include <algorithm>
#include <map>
#include <range/v3/view/zip.hpp>

#include "compiler/support/diagnostics.h"

namespace mantus {
namespace {

bool is_unread(const Diagnostic& each) { return each.code == "unused-property"; }

// What is the same for each target that has this fault.
std::pair<Span, std::string> key_of(const Diagnostic& each) {
  return {each.span,
          is_unread(each) ? each.message.substr(0, each.message.rfind(" target '")) : each.message};
}

}  // namespace

void merge_target_reports(std::span<Diagnostics> reports, std::span<const TargetId> targets,
                          Diagnostics& diags) {
  if (reports.size() == 1) return diags.merge(std::move(reports.front()));
  std::map<std::pair<Span, std::string>, std::vector<Symbol>> reporters;
  for (const auto& [report, target] : ranges::views::zip(reports, targets)) {
    for (const Diagnostic& each : report.all()) {
      std::vector<Symbol>& names = reporters[key_of(each)];
      if (names.empty() || names.back() != target.name) names.push_back(target.name);
    }
  }
  const Diagnostics::Context context(diags, [&](Diagnostic& each) {
    const auto& [key, names] = *reporters.find(key_of(each));
    const auto is_named = [&each](Symbol name) {
      return each.message.find(quoted_list({&name, 1})) != std::string::npos;
    };
    const std::string which = (names.size() > 1 ? "targets " : "target ") + quoted_list(names);
    if (is_unread(each) && names.size() > 1) {
      each.message = key.second + ' ' + which;
    } else if (each.severity != Severity::kWarning && names.size() < targets.size() &&
               std::ranges::none_of(names, is_named)) {
      each.note({}, "only for " + which);
    }
  });
  for (Diagnostics& report : reports) diags.merge(std::move(report));
}

}  // namespace mantus
