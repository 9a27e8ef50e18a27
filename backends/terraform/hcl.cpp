#include "backends/terraform/hcl.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/lower/stack.h"
#include "compiler/model/calls.h"
#include "compiler/support/text.h"
#include "compiler/yaml/print.h"

namespace mantus {
namespace {

constexpr std::size_t kIndent = 2;
constexpr std::size_t kMostItemsOnALine = 3;

constexpr std::array<bool, 256> kNameCharacters = [] {
  std::array<bool, 256> table{};
  for (char c = '-'; c <= 'z'; ++c) {
    table.at(static_cast<std::size_t>(c)) = is_letter(c) || is_digit(c) || c == '_' || c == '-';
  }
  return table;
}();

bool is_identifier(std::string_view name) {
  const auto is_part = [](char c) { return kNameCharacters[static_cast<unsigned char>(c)]; };
  return !name.empty() && (is_letter(name.front()) || name.front() == '_') &&
         std::ranges::all_of(name, is_part);
}

bool is_block(const Entry& field) {
  const Value& value = field.value;
  const bool is_repeated =
      !value.items().empty() && std::ranges::all_of(value.items(), &Value::is_map);
  if (!value.is_map() && !is_repeated) return false;
  const std::string_view name = field.key.text();
  if (name.ends_with('=')) return false;
  if (is_repeated) return true;
  constexpr std::array kMapEndings{"tags",      "labels",       "annotations",
                                   "variables", "app_settings", "value_specs"};
  return name != "metadata" &&
         std::ranges::none_of(kMapEndings, [&](const char* end) { return name.ends_with(end); });
}

std::span<const Value> parts_of(const Value& text) {
  return text.is_call(calls::kConcat) ? text.arguments() : std::span(&text, 1);
}

/// A heredoc has no escapes, and always ends in a line break.
bool suits_heredoc(std::span<const Value> parts) {
  if (parts.empty() || !parts.back().text().ends_with('\n')) return false;
  const auto is_control = [](char c) {
    return static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t';
  };
  return std::ranges::all_of(parts, [&](const Value& part) {
    return is_plain_ascii(part.text()) || std::ranges::none_of(part.text(), is_control);
  });
}

bool takes_lines(const Value& value, bool may_be_heredoc) {
  if (value.is_string() || value.is_call(calls::kConcat)) {
    return may_be_heredoc && suits_heredoc(parts_of(value));
  }
  if (value.is_map()) return !value.entries().empty();
  const auto spreads = [](const Value& item) { return takes_lines(item, false); };
  if (value.is_list()) {
    return (value.items().size() > kMostItemsOnALine && value.is_symbolic()) ||
           std::ranges::any_of(value.items(), spreads);
  }
  if (!value.is_call(native::kFn)) return false;
  const std::span<const Value> arguments = value.arguments().subspan(1);
  return arguments.size() == 1 ? takes_lines(arguments[0], may_be_heredoc)
                               : std::ranges::any_of(arguments, spreads);
}

/// `${` and `%{` are escaped by doubling. A `$` or `%` right before either, or before a real
/// interpolation, would join the escape, so it is itself interpolated.
void append_literal(std::string& out, std::string_view text, bool quoted, bool ends_at_hole) {
  const auto is_special = [quoted](char c) {
    return c == '$' || c == '%' ||
           (quoted && (static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\'));
  };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t plain = i;
    while (i < text.size() && !is_special(text[i])) ++i;
    out += text.substr(plain, i - plain);
    if (i == text.size()) return;
    const char c = text[i];
    if (c == '$' || c == '%') {
      const std::size_t end = text.find_first_not_of(c, i);
      const bool opens = end != std::string_view::npos && text[end] == '{';
      if (opens && end == i + 1) {
        out.append(2, c);
      } else if (opens || (end == std::string_view::npos && ends_at_hole)) {
        out.append("${\"").append(1, c).append("\"}");
      } else {
        out += c;
      }
    } else if (c == '\n' || c == '\t') {
      out += c == '\n' ? "\\n" : "\\t";
    } else {
      out += c == '"' || c == '\\' ? fmt::format("\\{}", c) : fmt::format("\\u{:04X}", int{c});
    }
  }
}

}  // namespace

void HclPrinter::block(std::string_view head, std::span<const Entry> fields, std::size_t indent) {
  out_.append(indent, ' ').append(head);
  if (fields.empty()) {
    out_ += " {}\n";
    return;
  }
  out_ += " {\n";
  body(fields, indent + kIndent, true);
  out_.append(indent, ' ').append("}\n");
}

void HclPrinter::expression(const Value& value) { this->value(value, 0, Room::kOneLine); }

/// One-line arguments come first, with their `=` aligned. Each longer one, and then each block,
/// stands apart, which keeps it out of any alignment.
void HclPrinter::body(std::span<const Entry> fields, std::size_t indent, bool has_blocks) {
  enum Shape : std::uint8_t { kShort, kLong, kBlock, kLast };
  const auto shape_of = [&](const Entry& field) {
    if (has_blocks && field.name() == native::kDependsOn) return kLast;
    if (has_blocks && is_block(field)) return kBlock;
    return takes_lines(field.value, true) ? kLong : kShort;
  };
  const auto name_of = [&](const Entry& field) {
    const std::string_view name = field.key.text();
    return has_blocks && name.ends_with('=') ? trim(name.substr(0, name.size() - 1)) : name;
  };
  const std::size_t start = out_.size();
  std::size_t width = 0;
  std::vector<Shape> shapes;
  shapes.reserve(fields.size());
  for (const Entry& field : fields) {
    if (shapes.emplace_back(shape_of(field)) != kShort) continue;
    width = std::max(width, key(name_of(field)));
    out_.resize(start);
  }
  for (const Shape shape : {kShort, kLong, kBlock, kLast}) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (shapes[i] != shape) continue;
      const Value& content = fields[i].value;
      const bool repeats = shape == kBlock && content.is_list();
      for (const Value& each : repeats ? content.items() : std::span(&content, 1)) {
        if (shape != kShort && out_.size() != start) out_ += '\n';
        if (shape == kBlock) {
          block(name_of(fields[i]), each.entries(), indent);
          continue;
        }
        out_.append(indent, ' ');
        const std::size_t length = key(name_of(fields[i]));
        out_.append(shape == kShort ? width - length : 0, ' ').append(" = ");
        value(each, indent, Room::kHeredoc);
        out_ += '\n';
      }
    }
  }
}

std::size_t HclPrinter::key(std::string_view name) {
  if (is_identifier(name) && name != "for") {
    out_ += name;
    return name.size();
  }
  const std::size_t start = out_.size();
  const Value literal = Value::scalar(Value::Kind::kString, name);
  text({&literal, 1}, Room::kOneLine);
  return count_characters(std::string_view(out_).substr(start));
}

void HclPrinter::value(const Value& value, std::size_t indent, Room room) {
  if (value.is_number()) {
    append_number(out_, value);
  } else if (value.is(Value::Kind::kBoolean)) {
    out_ += value.is_true() ? "true" : "false";
  } else if (value.is_scalar() || value.is_call(calls::kConcat)) {
    text(parts_of(value), room);
  } else if (value.is_list()) {
    const bool spreads = room != Room::kOneLine && takes_lines(value, false);
    items(value.items(), '[', ']', indent, spreads ? Room::kLines : Room::kOneLine);
  } else if (value.is_map()) {
    object(value, indent, room);
  } else if (value.is_call()) {
    call(value, indent, room);
  } else {
    out_ += "null";
  }
}

void HclPrinter::call(const Value& call, std::size_t indent, Room room) {
  const std::span<const Value> arguments = call.arguments();
  if (call.is_call(native::kRaw)) {
    out_ += arguments[0].text();
  } else if (call.is_call(calls::kJoin)) {
    out_ += "join";
    const std::array swapped{arguments.size() > 1 ? arguments[1] : Value::string(Symbol()),
                             arguments[0]};
    items(swapped, '(', ')', indent, Room::kOneLine);
  } else if (call.is_call(calls::kToken)) {
    out_ += "split";
    items(std::array{arguments[1], arguments[0]}, '(', ')', indent, Room::kOneLine);
    items(arguments.subspan(2), '[', ']', indent, Room::kOneLine);
  } else if (call.is_call(native::kFn) && arguments.size() == 2) {
    out_.append(arguments[0].text()).append("(");
    const std::size_t start = out_.size();
    value(arguments[1], indent, room);
    if (std::string_view(out_).substr(start).starts_with("<<"))
      out_.append("\n").append(indent, ' ');
    out_ += ')';
  } else if (call.is_call(native::kFn)) {
    out_ += arguments[0].text();
    const bool spreads = room != Room::kOneLine && takes_lines(call, false);
    items(arguments.subspan(1), '(', ')', indent, spreads ? Room::kLines : Room::kOneLine);
  } else {
    for (const Value& step : namer_(out_, call)) {
      if (step.is_string() && is_identifier(step.text())) {
        out_.append(".").append(step.text());
      } else {
        items({&step, 1}, '[', ']', indent, Room::kOneLine);
      }
    }
  }
}

void HclPrinter::items(std::span<const Value> items, char open, char close, std::size_t indent,
                       Room room) {
  out_ += open;
  for (const Value& item : items) {
    if (room == Room::kLines) {
      out_.append("\n").append(indent + kIndent, ' ');
    } else if (&item != items.data()) {
      out_ += ", ";
    }
    value(item, indent + kIndent, room);
    if (room == Room::kLines) out_ += ',';
  }
  if (room == Room::kLines) out_.append("\n").append(indent, ' ');
  out_ += close;
}

void HclPrinter::object(const Value& map, std::size_t indent, Room room) {
  if (map.entries().empty()) {
    out_ += "{}";
  } else if (room != Room::kOneLine) {
    out_ += "{\n";
    body(map.entries(), indent + kIndent, false);
    out_.append(indent, ' ').append("}");
  } else {
    for (const Entry& entry : map.entries()) {
      out_ += &entry == map.entries().data() ? "{ " : ", ";
      key(entry.key.text());
      out_ += " = ";
      expression(entry.value);
    }
    out_ += " }";
  }
}

void HclPrinter::text(std::span<const Value> parts, Room room) {
  if (parts.size() == 1 && parts[0].is_call()) return expression(parts[0]);
  const bool quoted = room != Room::kHeredoc || !suits_heredoc(parts);
  std::string marker = quoted ? "\"" : "EOT";
  const auto holds_marker = [&](const Value& part) {
    return part.text().find(marker) != std::string_view::npos;
  };
  while (!quoted && std::ranges::any_of(parts, holds_marker)) marker += '_';
  out_ += quoted ? marker : fmt::format("<<{}\n", marker);
  for (const Value& part : parts) {
    if (part.is_scalar()) {
      append_literal(out_, part.text(), quoted, &part != &parts.back());
    } else {
      out_ += "${";
      expression(part);
      out_ += '}';
    }
  }
  out_ += marker;
}

}  // namespace mantus
