// The build's tool that turns the built-in library into C++: mantus-embed OUTPUT ROOT FILE...
#include <fmt/os.h>

#include <exception>
#include <string>
#include <vector>

#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/diagnostics_text.h"
#include "compiler/support/files.h"
#include "compiler/yaml/packed.h"
#include "compiler/yaml/read.h"

namespace mantus {
namespace {

std::string literal(std::string_view bytes) {
  std::string text = "{\"";
  for (const char c : bytes) {
    const bool safe = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    text += safe ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return fmt::format("{}\", {}}}", text, bytes.size());
}

std::string table_row(std::string_view root, std::string_view name, Files& files,
                      Diagnostics& diags) {
  const std::string path = join_path(root, name);
  std::string packed;
  if (name.ends_with(".yaml") || name.ends_with(".tml")) {
    const Value tree = read_yaml(path, {}, files, diags);
    if (!tree.is_invalid()) packed = pack_tree(tree, files.sources().file(tree.span()));
  }
  const std::string_view bytes = files.read_bytes(path, {}, diags).value_or("");
  const SourceFile* text = name.ends_with(".zip") ? nullptr : files.read_text(path, {}, diags);
  return fmt::format("  {{{}, {}, {}}},\n", literal(join_path(kBuiltinRoot, name)),
                     literal(text != nullptr ? text->text : bytes), literal(packed));
}

int embed(const std::vector<std::string>& arguments) {
  const Arena arena;
  Files files;
  files.boundary().add(arguments.at(1));
  Diagnostics diags;
  std::string rows;
  for (std::size_t i = 2; i < arguments.size(); ++i) {
    rows += table_row(arguments.at(1), arguments[i], files, diags);
  }
  fmt::print(stderr, "{}", render_as_text(diags, files.sources(), false));
  if (diags.has_errors()) return 1;
  fmt::output_file(arguments.at(0))
      .print(
          "#include \"compiler/embed/library.h\"\n"
          "constexpr mantus::MemoryFile kFiles[] = {{\n{}}};\n"
          "std::span<const mantus::MemoryFile> mantus::builtin_library() {{ return kFiles; }}\n",
          rows);
  return 0;
}

}  // namespace
}  // namespace mantus

int main(int argc, char** argv) try {
  return mantus::embed({argv + 1, argv + argc});
} catch (const std::exception& error) {
  (void)std::fputs(error.what(), stderr);
  return 2;
}
