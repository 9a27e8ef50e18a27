#include "compiler/report/diff_formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <range/v3/view/take.hpp>

#include "compiler/support/diagnostics_text.h"
#include "compiler/support/text.h"
#include "compiler/value/json.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

using Kind = Difference::Kind;
using Text = std::string_view;

// By `Kind`.
constexpr Text kWords[] = {"added", "changed", "replaced", "removed"};
constexpr Text kSigns = "+~!-";
// GitHub takes 65,536 characters in a comment.
constexpr std::size_t kMostMarkdownRows = 60;

struct Section {
  Text name;
  std::vector<Difference> Differences::*items;
};
constexpr Section kSections[] = {{"nodes", &Differences::nodes},
                                 {"policies", &Differences::policies},
                                 {"inputs", &Differences::inputs},
                                 {"outputs", &Differences::outputs},
                                 {"resources", &Differences::resources}};

Text word(Kind kind) { return kWords[static_cast<std::size_t>(kind)]; }

std::string heading(const Section& section, const DiffReport& report) {
  std::string text(section.name);
  text[0] = to_upper(text[0]);
  if (section.items == &Differences::resources) text += fmt::format(" on {}", report.target);
  std::vector<std::string> counts;
  for (const Kind kind : {Kind::kAdded, Kind::kChanged, Kind::kReplaced, Kind::kRemoved}) {
    const auto count =
        std::ranges::count(report.differences.*section.items, kind, &Difference::kind);
    if (count != 0) counts.push_back(fmt::format("{} {}", count, word(kind)));
  }
  return fmt::format("{}: {}", text, fmt::join(counts, ", "));
}

bool is_empty(const DiffReport& report) {
  return std::ranges::all_of(kSections, [&](const Section& section) {
    return (report.differences.*section.items).empty();
  });
}

// The servers, volumes and the like that would not survive.
std::vector<const Difference*> losses(const DiffReport& report) {
  std::vector<const Difference*> lost;
  for (const Difference& resource : report.differences.resources) {
    if (!resource.role.empty() && resource.kind >= Kind::kReplaced) lost.push_back(&resource);
  }
  return lost;
}

Text verdict_without_losses(const DiffReport& report) {
  return report.target.empty() ? "Name a target with -t to see which servers would be replaced."
                               : "No server, volume or database would be replaced or removed.";
}

std::string by(const AspectNames& aspects) {
  return aspects.empty() ? "" : fmt::format(" by {}", fmt::join(aspects, ", "));
}

std::string why_lost(const Difference& loss) {
  std::vector<Text> fields;
  for (const FieldChange& change : loss.fields) {
    if (change.replaces) fields.emplace_back(change.field);
  }
  const std::string reason = fields.empty() ? "" : fmt::format(" ({})", fmt::join(fields, ", "));
  return fmt::format("would be {}{}{}", word(loss.kind), by(loss.aspects), reason);
}

std::string describe_change(const FieldChange& change) {
  const auto side = [](const Value& value) { return value.is_set() ? describe(value) : "(none)"; };
  return fmt::format(
      "{}: {}{}", change.field,
      change.remark.empty() ? side(change.before) + " -> " + side(change.after) : change.remark,
      change.replaces ? " [forces replacement]" : "");
}

// What could start markup, a link or a cell becomes a character reference.
std::string markdown(Text text) {
  std::string escaped;
  for (const char c : on_one_line(text)) {
    const bool in_word =
        !escaped.empty() && (is_letter(escaped.back()) || is_digit(escaped.back()));
    const bool is_sign = Text("\\`*[]<&|~!#@$").find(c) != Text::npos || (c == '_' && !in_word);
    escaped += is_sign ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string markdown_row(const Difference& item) {
  std::vector<std::string> details;
  for (const FieldChange& change : item.fields)
    details.push_back(markdown(describe_change(change)));
  return fmt::format("| {} | {} | {} | {} | {} |\n", word(item.kind), markdown(item.name.text()),
                     markdown(item.type.text()), fmt::join(details, "<br>"),
                     markdown(fmt::format("{}", fmt::join(item.aspects, ", "))));
}

std::string and_more(std::size_t count) {
  if (count <= kMostMarkdownRows) return "";
  return fmt::format("And {} more, which the text and JSON formats list.\n",
                     count - kMostMarkdownRows);
}

Value as_value(const Difference& item) {
  std::vector<Value> fields;
  for (const FieldChange& change : item.fields) {
    std::vector<Entry> entries = {{"field", Value::string(change.field)}};
    if (change.remark.empty()) {
      entries.insert(entries.end(), {{"before", change.before}, {"after", change.after}});
    } else {
      entries.emplace_back("remark", Value::string(change.remark));
    }
    entries.emplace_back("forces_replacement", Value::boolean(change.replaces));
    entries.emplace_back("aspects", string_list(change.aspects));
    fields.push_back(Value::map(entries));
  }
  std::vector<Entry> entries = {{"name", Value::string(item.name)},
                                {"change", Value::string(word(item.kind))}};
  if (!item.type.empty()) entries.emplace_back("type", Value::string(item.type));
  if (!item.role.empty()) entries.emplace_back("role", Value::string(item.role));
  entries.emplace_back("aspects", string_list(item.aspects));
  entries.emplace_back("fields", Value::list(fields));
  return Value::map(entries);
}

}  // namespace

std::string diff_as_text(const DiffReport& report) {
  std::string out =
      fmt::format("From {}\n  to {}\n\n", on_one_line(report.from), on_one_line(report.to));
  if (is_empty(report)) return out + "No differences.\n";
  const auto add_line = [&](const std::string& line) { out += on_one_line(line) + '\n'; };
  for (const Section& section : kSections) {
    if ((report.differences.*section.items).empty()) continue;
    add_line(heading(section, report));
    for (const Difference& item : report.differences.*section.items) {
      add_line(fmt::format("  {} {}{}{}", kSigns[static_cast<std::size_t>(item.kind)], item.name,
                           item.type.empty() ? "" : fmt::format(" ({})", item.type),
                           item.fields.empty() ? by(item.aspects) : ""));
      for (const FieldChange& change : item.fields) {
        add_line(fmt::format("      {}{}", describe_change(change), by(change.aspects)));
      }
    }
    out += '\n';
  }
  const std::vector<const Difference*> lost = losses(report);
  for (const Difference* loss : lost) {
    add_line(fmt::format("The {} '{}' {}.", loss->role, loss->name, why_lost(*loss)));
  }
  if (lost.empty()) add_line(std::string(verdict_without_losses(report)));
  return out;
}

std::string diff_as_json(const DiffReport& report) {
  std::vector<Entry> entries = {
      {"version", Value::integer(1)},
      {"from", Value::string(report.from)},
      {"to", Value::string(report.to)},
      {"target", report.target.empty() ? Value::null() : Value::string(report.target)}};
  for (const Section& section : kSections) {
    entries.emplace_back(section.name, list_from(report.differences.*section.items, as_value));
  }
  // With no target nothing is known, and an empty list would pass a gate.
  const auto name_of = [](const Difference* loss) { return Value::string(loss->name); };
  entries.emplace_back("lost",
                       report.target.empty() ? Value::null() : list_from(losses(report), name_of));
  return print_json(Value::map(entries), 2) + '\n';
}

std::string diff_as_markdown(const DiffReport& report) {
  std::string out =
      fmt::format("### From {} to {}\n\n", markdown(report.from), markdown(report.to));
  if (is_empty(report)) return out + "No differences.\n";
  const std::vector<const Difference*> lost = losses(report);
  out += lost.empty() ? fmt::format("{}\n", verdict_without_losses(report)) : "> [!WARNING]\n";
  for (const Difference* loss : lost | ranges::views::take(kMostMarkdownRows)) {
    out += fmt::format("> - The {} **{}** {}.\n", markdown(loss->role), markdown(loss->name.text()),
                       markdown(why_lost(*loss)));
  }
  out += and_more(lost.size());
  for (const Section& section : kSections) {
    const std::vector<Difference>& items = report.differences.*section.items;
    if (items.empty()) continue;
    out += fmt::format(
        "\n<details><summary>{}</summary>\n\n"
        "| Change | Name | Type | Details | Aspects |\n| --- | --- | --- | --- | --- |\n",
        heading(section, report));
    for (const Difference& item : items | ranges::views::take(kMostMarkdownRows)) {
      out += markdown_row(item);
    }
    out += fmt::format("\n{}</details>\n", and_more(items.size()));
  }
  return out;
}

}  // namespace mantus
