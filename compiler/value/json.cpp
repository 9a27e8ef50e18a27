#include "compiler/value/json.h"

#include <rapidjson/memorystream.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <utf8.h>

#include <cmath>

#include "compiler/support/text.h"

namespace mantus {
namespace {

template <typename Writer>
void write_text(std::string_view text, Writer& writer) {
  writer.String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
}

template <typename Writer>
void write(const Value& value, Writer& writer) {
  const auto write_array = [&](std::span<const Value> items) {
    writer.StartArray();
    for (const Value& item : items) write(item, writer);
    writer.EndArray();
  };
  if (value.is_list()) {
    write_array(value.items());
  } else if (value.is_map()) {
    writer.StartObject();
    for (const Entry& entry : value.entries()) {
      write_text(entry.key.text(), writer);
      write(entry.value, writer);
    }
    writer.EndObject();
  } else if (value.is_call()) {
    writer.StartObject();
    write_text(value.function().text(), writer);
    write_array(value.arguments());
    writer.EndObject();
  } else if (value.is_sensitive()) {
    write_text("<sensitive>", writer);
  } else if (value.is(Value::Kind::kBoolean)) {
    writer.Bool(value.is_true());
  } else if (value.is(Value::Kind::kInteger)) {
    writer.Int64(value.as_integer());
  } else if (value.is(Value::Kind::kFloat) && std::isfinite(value.as_number())) {
    // `1.10` keeps its spelling, for whoever reads it as text.
    const std::string_view text = value.text();
    if (text.ends_with('0') && is_json(text)) {
      writer.RawValue(text.data(), text.size(), rapidjson::kNumberType);
    } else {
      writer.Double(value.as_number());
    }
  } else if (value.is_scalar()) {
    write_text(value.text(), writer);
  } else {
    writer.Null();
  }
}

// A file's name may be any bytes, and JSON may not.
void append_as_utf8(std::string& out, const rapidjson::StringBuffer& buffer) {
  const std::string_view text(buffer.GetString(), buffer.GetSize());
  if (is_plain_ascii(text)) {
    out += text;
  } else {
    utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(out));
  }
}

}  // namespace

void append_json(std::string& out, const Value& value) {
  thread_local rapidjson::StringBuffer buffer;
  thread_local rapidjson::Writer writer(buffer);
  buffer.Clear();
  writer.Reset(buffer);
  write(value, writer);
  append_as_utf8(out, buffer);
}

std::string print_json(const Value& value, unsigned indent) {
  std::string out;
  if (indent == 0) {
    append_json(out, value);
    return out;
  }
  rapidjson::StringBuffer buffer;
  rapidjson::PrettyWriter writer(buffer);
  writer.SetIndent(' ', indent);
  write(value, writer);
  append_as_utf8(out, buffer);
  return out;
}

bool is_json(std::string_view text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  rapidjson::BaseReaderHandler<> nothing;
  return !rapidjson::Reader().Parse<rapidjson::kParseIterativeFlag>(stream, nothing).IsError();
}

}  // namespace mantus
