#include "compiler/report/diagnostics_formats.h"

#include <algorithm>
#include <set>

#include "compiler/report/escape.h"
#include "compiler/report/version.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/diagnostics_text.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "compiler/value/json.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

constexpr int kIndent = 2;

Value text(std::string_view words) { return Value::string(words); }

std::string_view level(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::kWarning ? "warning" : "error";
}

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool fits_uri(char c) { return is_letter(c) || is_digit(c) || is_among(c, "/-._~"); }
bool fits_annotation(char c) { return !is_among(c, "%\r\n"); }
bool fits_annotation_property(char c) { return !is_among(c, "%\r\n:,"); }

class Renderer {
 public:
  Renderer(const Diagnostics& diags, const SourceManager& sources)
      : diags_(diags), sources_(sources) {}

  std::string json() const {
    std::vector<Value> all;
    for (const Diagnostic& each : diags_.all()) {
      std::vector<Entry> fields = {{"severity", text(level(each))},
                                   {"code", text(each.code)},
                                   {"message", text(each.message)}};
      add_json_place(fields, each.span);
      if (!each.advice.empty()) fields.emplace_back("help", text(each.advice));
      std::vector<Value> notes;
      for (const Note& note : each.notes) {
        std::vector<Entry> note_fields = {{"message", text(note.message)}};
        add_json_place(note_fields, note.span);
        notes.push_back(Value::map(note_fields));
      }
      fields.emplace_back("notes", Value::list(notes));
      all.push_back(Value::map(fields));
    }
    const Value report =
        Value::map({{"version", Value::integer(1)}, {"diagnostics", Value::list(all)}});
    return print_json(report, kIndent) + '\n';
  }

  std::string sarif() const {
    std::set<std::string_view> codes;
    std::vector<Value> results;
    for (const Diagnostic& each : diags_.all()) {
      codes.insert(each.code);
      results.push_back(sarif_result(each));
    }
    const auto rule = [](std::string_view code) { return Value::map({{"id", text(code)}}); };
    const Value driver = Value::map({{"name", text("Mantus")},
                                     {"version", text(mantus_version())},
                                     {"rules", list_from(codes, rule)}});
    const Value run = Value::map({{"tool", Value::map({{"driver", driver}})},
                                  {"columnKind", text("unicodeCodePoints")},
                                  {"results", Value::list(results)}});
    const Value log =
        Value::map({{"$schema", text("https://json.schemastore.org/sarif-2.1.0.json")},
                    {"version", text("2.1.0")},
                    {"runs", Value::list({run})}});
    return print_json(log, kIndent) + '\n';
  }

  // Viewers take a report with no test case for a fault, so a clean run has one that passes.
  std::string junit() const {
    std::string cases;
    for (const Diagnostic& each : diags_.all()) cases += junit_case(each);
    if (cases.empty()) cases = "    <testcase classname=\"mantus\" name=\"no errors\"/>\n";
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuites tests=\"{0}\" failures=\"{1}\">\n"
        "  <testsuite name=\"mantus\" tests=\"{0}\" failures=\"{1}\" errors=\"0\">\n"
        "{2}  </testsuite>\n</testsuites>\n",
        std::max<std::size_t>(diags_.all().size(), 1), diags_.error_count(), cases);
  }

  std::string github() const {
    std::string lines;
    for (const Diagnostic& each : diags_.all()) {
      std::string place;
      if (const Span span = users_place(each); span.known()) {
        const Location at = sources_.locate(span);
        place = fmt::format("file={},line={},col={},endColumn={},",
                            percent_encode(at.path, fits_annotation_property), at.line, at.column,
                            end_column(span));
      }
      lines += fmt::format("::{} {}title={}::{}\n", level(each), place, each.code,
                           percent_encode(whole_message(each), fits_annotation));
    }
    return lines;
  }

 private:
  bool is_users(Span span) const { return span.known() && !is_builtin(sources_.file(span).path); }

  // A code host can only mark a line that is in the repository.
  Span users_place(const Diagnostic& diagnostic) const {
    if (is_users(diagnostic.span)) return diagnostic.span;
    const auto note =
        std::ranges::find_if(diagnostic.notes, [&](const Note& n) { return is_users(n.span); });
    return note == diagnostic.notes.end() ? Span() : note->span;
  }

  std::uint32_t end_column(Span span) const {
    const auto width = static_cast<std::uint32_t>(count_characters(sources_.excerpt(span).marked));
    return sources_.locate(span).column + std::max(width, 1U);
  }

  std::string prefix(Span span) const {
    if (!span.known()) return "";
    const Location at = sources_.locate(span);
    return fmt::format("{}:{}:{}: ", on_one_line(at.path), at.line, at.column);
  }

  std::string whole_message(const Diagnostic& diagnostic) const {
    std::string message = on_one_line(diagnostic.message);
    if (!diagnostic.advice.empty()) message += "\nhelp: " + on_one_line(diagnostic.advice);
    for (const Note& note : diagnostic.notes) {
      message += fmt::format("\n{}note: {}", prefix(note.span), on_one_line(note.message));
    }
    return message;
  }

  void add_json_place(std::vector<Entry>& fields, Span span) const {
    if (!span.known()) return;
    const Location at = sources_.locate(span);
    fields.insert(fields.end(), {{"file", text(at.path)},
                                 {"line", Value::integer(at.line)},
                                 {"column", Value::integer(at.column)},
                                 {"end_column", Value::integer(end_column(span))}});
  }

  Entry sarif_place(Span span) const {
    const Location at = sources_.locate(span);
    const std::string uri =
        (at.path.starts_with('/') ? "file://" : "") + percent_encode(at.path, fits_uri);
    const Value region = Value::map({{"startLine", Value::integer(at.line)},
                                     {"startColumn", Value::integer(at.column)},
                                     {"endColumn", Value::integer(end_column(span))}});
    return {"physicalLocation", Value::map({{"artifactLocation", Value::map({{"uri", text(uri)}})},
                                            {"region", region}})};
  }

  // SARIF reads `[text](target)` in a message as a link.
  static Entry sarif_message(std::string_view words) {
    return {"message", Value::map({{"text", text(replace_all(words, "](", "\\]("))}})};
  }

  Value sarif_result(const Diagnostic& diagnostic) const {
    std::vector<Value> locations;
    if (const Span span = users_place(diagnostic); span.known()) {
      locations.push_back(Value::map({sarif_place(span)}));
    }
    std::vector<Value> related;
    for (const Note& note : diagnostic.notes) {
      if (!is_users(note.span)) continue;
      related.push_back(Value::map({{"id", Value::integer(std::ssize(related) + 1)},
                                    sarif_place(note.span),
                                    sarif_message(note.message)}));
    }
    return Value::map({{"ruleId", text(diagnostic.code)},
                       {"level", text(level(diagnostic))},
                       sarif_message(whole_message(diagnostic)),
                       {"locations", Value::list(locations)},
                       {"relatedLocations", Value::list(related)}});
  }

  // GitLab keeps only the first case of each name, so the name holds the place.
  std::string junit_case(const Diagnostic& diagnostic) const {
    const Span span = users_place(diagnostic);
    const std::string file =
        span.known() ? fmt::format(" file=\"{}\"", escape_markup(sources_.file(span).path)) : "";
    const std::string details = escape_markup(prefix(diagnostic.span) + whole_message(diagnostic));
    const std::string outcome =
        diagnostic.severity == Severity::kWarning
            ? fmt::format("<system-out>warning: {}</system-out>", details)
            : fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", diagnostic.code,
                          escape_markup(diagnostic.message), details);
    return fmt::format(
        "    <testcase classname=\"mantus.{}\" name=\"{}\"{}>\n      {}\n    </testcase>\n",
        diagnostic.code, escape_markup(prefix(span) + diagnostic.message), file, outcome);
  }

  const Diagnostics& diags_;
  const SourceManager& sources_;
};

}  // namespace

std::optional<std::string> render_for_tools(std::string_view format, const Diagnostics& diags,
                                            const SourceManager& sources) {
  const Renderer renderer(diags, sources);
  if (format == "json") return renderer.json();
  if (format == "sarif") return renderer.sarif();
  if (format == "junit") return renderer.junit();
  if (format == "github") return renderer.github();
  return std::nullopt;
}

}  // namespace mantus
