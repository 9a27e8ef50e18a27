// The diagnostics that rules raise themselves.
#include "compiler/lower/mapper.h"
#include "compiler/lower/unread.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"

namespace mantus {
namespace {

constexpr Error<std::string_view> kRefusal{"unsupported", "{}"};
constexpr Warning<std::string_view> kCaveat{"target-caveat", "{}"};
constexpr Warning<Symbol, Symbol, std::string_view> kIgnored{"ignored-property",
                                                             "'{}' of '{}' has no effect: {}"};

void raise(const ReportRule& report, const Entity& entity, Frame& frame, Lowering& lowering) {
  if (!frame.holds(report.when)) return;
  const ReportRule::Wording& wording = *report.wording;
  const Value message = frame.evaluate(wording.message);
  if (message.is_invalid()) return;
  const Value at = frame.evaluate(wording.at);
  const Entity& culprit = at.members().empty() ? entity : *at.members().front();
  const bool is_written = !at.is_entities() && at.span().known() &&
                          !is_builtin(lowering.files.sources().file(at.span()).path);
  const Span span = is_written ? at.span() : culprit.origin.span;
  const std::string help(frame.evaluate(wording.help).text());
  Diagnostic& raised = wording.is_error ? lowering.diags.report(kRefusal, span, message.text())
                                        : lowering.diags.report(kCaveat, span, message.text());
  note_steps(raised.help(help), culprit.origin.via);
}

}  // namespace

void report_for(const Rule& rule, const Entity& entity, Frame& frame, Lowering& lowering) {
  for (const ReportRule& report : *rule.reports) {
    if (!report.each) {
      raise(report, entity, frame, lowering);
      continue;
    }
    for (const Value& item : frame.items_of(report.each)) {
      frame.set(report.each.variable, item);
      raise(report, entity, frame, lowering);
    }
  }
  for (const Entry& ignored : rule.ignores.entries()) {
    const std::string_view path = ignored.key.text();
    for (const Assignment& assigned : entity.properties) {
      if (!path.ends_with(assigned.name.text()) || ignored.name() != full_name(assigned)) continue;
      assigned.used = true;
      if (says_nothing(entity, assigned)) continue;
      note_steps(lowering.diags.report(kIgnored, place_of(entity, assigned), ignored.name(),
                                       entity.name, ignored.value.text()),
                 entity.origin.via);
    }
  }
}

}  // namespace mantus
