#include "compiler/diff/outline.h"

#include <algorithm>
#include <string>

namespace mantus {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

std::size_t end_of_line(std::string_view text, std::size_t from) {
  return std::min(text.find('\n', from), text.size());
}

// Where the line from `start` to `end` really ends. A heredoc's lines are not indented.
std::size_t past_heredoc(std::string_view text, std::size_t start, std::size_t end) {
  const std::string_view line = text.substr(start, end - start);
  const std::size_t opening =
      line.ends_with('T') || line.ends_with('_') ? line.rfind("<<EOT") : kNone;
  if (opening == kNone) return end;
  const std::string closing = "\n" + std::string(line.substr(opening + 2)) + "\n";
  const std::size_t found = text.find(closing, end);
  return found == kNone ? text.size() : found + closing.size() - 1;
}

std::string_view without(std::string_view text, std::string_view marks) {
  const std::size_t first = text.find_first_not_of(marks);
  return first == kNone ? "" : text.substr(first, text.find_last_not_of(marks) - first + 1);
}

}  // namespace

std::string_view Section::value() const {
  return without(text.substr(0, end_of_line(text, 0)), " :=\"");
}

std::vector<Section> sections_of(std::string_view text, bool has_heredocs) {
  std::vector<Section> sections;
  std::size_t level = kNone;
  std::size_t opened = kNone;
  for (std::size_t end = end_of_line(text, 0); end < text.size();) {
    const std::size_t start = end + 1;
    const std::size_t line_end = end_of_line(text, start);
    end = has_heredocs ? past_heredoc(text, start, line_end) : line_end;
    const std::size_t first = text.find_first_not_of(' ', start);
    if (first >= line_end) continue;
    const std::size_t indent = first - start;
    if (indent <= level && text[first] == '#') continue;
    const bool closes = text[first] == '}' || text[first] == ']' || text[first] == ')';
    if (closes && indent < level) continue;  // It ends the block that holds these sections.
    if (indent <= level && !closes) {
      level = indent;
      opened = std::min(text.find(' ', first), line_end);
      sections.push_back({without(text.substr(first, opened - first), ":\""), {}});
    }
    if (opened != kNone) sections.back().text = text.substr(opened, end - opened);
  }
  return sections;
}

}  // namespace mantus
