#include "backends/terraform/hcl.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>

#include "compiler/lower/stack.h"
#include "compiler/model/calls.h"
#include "compiler/support/text.h"
#include "compiler/yaml/print.h"

namespace mantus {
namespace {

constexpr std::size_t kIndent = 2;
constexpr std::size_t kMostItemsOnALine = 3;
constexpr std::size_t kUsualFields = 24;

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
  constexpr std::array<std::string_view, 6> kMapEndings{"tags",      "labels",       "annotations",
                                                        "variables", "app_settings", "value_specs"};
  return name != "metadata" && std::ranges::none_of(kMapEndings, [&](std::string_view end) {
           return name.ends_with(end);
         });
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

enum class Shape : std::uint8_t { kShort, kLong, kBlock, kLast };

struct Field {
  std::string_view name;
  const Value* value;
  Shape shape;
  bool is_bare;
  std::size_t width = 0;  ///< Of the printed name.
};

bool is_bare_key(std::string_view name) { return is_identifier(name) && name != "for"; }

Field field_of(const Entry& entry, bool has_blocks) {
  std::string_view name = entry.key.text();
  if (has_blocks && name.ends_with('=')) name = trim(name.substr(0, name.size() - 1));
  const Shape shape = has_blocks && entry.name() == native::kDependsOn ? Shape::kLast
                      : has_blocks && is_block(entry)                  ? Shape::kBlock
                      : takes_lines(entry.value, true)                 ? Shape::kLong
                                                                       : Shape::kShort;
  return {name, &entry.value, shape, is_bare_key(name)};
}

bool is_sigil(char c) { return c == '$' || c == '%'; }

/// How much of the start of a heredoc's `text` needs no escape.
std::size_t plain_in_heredoc(std::string_view text) {
  std::size_t end = text.find('{');
  while (end != std::string_view::npos && (end == 0 || !is_sigil(text[end - 1])))
    end = text.find('{', end + 1);
  end = std::min(end, text.size());
  while (end != 0 && is_sigil(text[end - 1])) --end;
  return end;
}

std::size_t plain_in_quotes(std::string_view text) {
  const auto is_special = [](char c) {
    return is_sigil(c) || static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\';
  };
  return static_cast<std::size_t>(std::ranges::find_if(text, is_special) - text.begin());
}

/// `${` and `%{` are escaped by doubling. A `$` or `%` right before either, or before a real
/// interpolation, would join the escape, so it is itself interpolated.
void append_literal(std::string& out, std::string_view text, bool quoted, bool ends_at_hole) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    const std::size_t plain = quoted ? plain_in_quotes(rest) : plain_in_heredoc(rest);
    out += rest.substr(0, plain);
    i += plain;
    if (i == text.size()) return;
    const char c = text[i];
    if (is_sigil(c)) {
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
  const std::size_t start = out_.size();
  boost::container::small_vector<Field, kUsualFields> all;
  std::size_t width = 0;
  for (const Entry& entry : fields) {
    Field& field = all.emplace_back(field_of(entry, has_blocks));
    if (field.shape != Shape::kShort) continue;
    field.width = field.is_bare ? field.name.size() : quoted_key(field.name);
    width = std::max(width, field.width);
    if (!field.is_bare) out_.resize(start);
  }
  for (const Shape shape : {Shape::kShort, Shape::kLong, Shape::kBlock, Shape::kLast}) {
    for (const Field& field : all) {
      if (field.shape != shape) continue;
      const bool repeats = shape == Shape::kBlock && field.value->is_list();
      for (const Value& each : repeats ? field.value->items() : std::span(field.value, 1)) {
        if (shape != Shape::kShort && out_.size() != start) out_ += '\n';
        if (shape == Shape::kBlock) {
          block(field.name, each.entries(), indent);
          continue;
        }
        out_.append(indent, ' ');
        key(field.name, field.is_bare);
        out_.append(shape == Shape::kShort ? width - field.width : 0, ' ').append(" = ");
        value(each, indent, Room::kHeredoc);
        out_ += '\n';
      }
    }
  }
}

void HclPrinter::key(std::string_view name, bool is_bare) {
  if (is_bare) {
    out_ += name;
  } else {
    quoted_key(name);
  }
}

std::size_t HclPrinter::quoted_key(std::string_view name) {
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
      key(entry.key.text(), is_bare_key(entry.key.text()));
      out_ += " = ";
      expression(entry.value);
    }
    out_ += " }";
  }
}

void HclPrinter::text(std::span<const Value> parts, Room room) {
  if (parts.size() == 1 && parts[0].is_call()) return expression(parts[0]);
  if (room != Room::kHeredoc || !suits_heredoc(parts)) {
    out_ += '"';
    pieces(parts, true);
    out_ += '"';
    return;
  }
  std::string marker = "EOT";
  const auto holds_marker = [&](const Value& part) {
    return part.text().find(marker) != std::string_view::npos;
  };
  while (std::ranges::any_of(parts, holds_marker)) marker += '_';
  out_.append("<<").append(marker).append("\n");
  pieces(parts, false);
  out_ += marker;
}

void HclPrinter::pieces(std::span<const Value> parts, bool quoted) {
  for (const Value& part : parts) {
    if (part.is_scalar()) {
      append_literal(out_, part.text(), quoted, &part != &parts.back());
    } else {
      out_ += "${";
      expression(part);
      out_ += '}';
    }
  }
}

}  // namespace mantus
