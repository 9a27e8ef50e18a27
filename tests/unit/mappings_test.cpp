#include <doctest/doctest.h>

#include <cstdlib>
#include <map>

#include "backends/registry.h"
#include "compiler/embed/library.h"
#include "compiler/load/loader.h"
#include "compiler/lower/lower.h"
#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/diagnostics_text.h"
#include "tests/support/scratch.h"

namespace mantus {
namespace {

/// `Server` for `OS::Nova::Server`, and `instance` for `aws_instance`.
std::string_view short_name(std::string_view type) {
  const std::size_t colon = type.rfind(':');
  return type.substr(colon != std::string_view::npos ? colon + 1 : type.find('_') + 1);
}

std::string table_of_types(Files& files, Diagnostics& diags) {
  Loader loader(files, {});
  LowerOptions options;
  options.types = &loader.common_types(diags);
  options.proves_builtin_rules = true;
  std::string head = "| Type |";
  std::string rule = "| --- |";
  std::map<Symbol, std::map<std::size_t, std::string>> rows;
  std::size_t columns = 0;
  for (const Target& target : all_targets()) {
    const std::vector<MappedType> mapped = mapped_types(target, options, files, diags);
    if (target.name == target.provider) continue;
    head += fmt::format(" `{}` |", target.name);
    rule += " --- |";
    for (const MappedType& each : mapped) {
      std::string& cell = rows[each.type][columns];
      if (each.native.empty() && cell.empty()) cell = "yes";
      if (each.native.empty() || cell.find(short_name(each.native)) != std::string::npos) continue;
      if (cell == "yes") cell.clear();
      cell += fmt::format("{}`{}`", cell.empty() ? "" : ", ", short_name(each.native));
    }
    ++columns;
  }
  std::string table = fmt::format("{}\n{}\n", head, rule);
  for (auto& [type, cells] : rows) {
    table += fmt::format("| `{}` |", type);
    for (std::size_t column = 0; column < columns; ++column) {
      table += fmt::format(" {} |", cells[column]);
    }
    table += '\n';
  }
  return table;
}

TEST_CASE("every built-in rule compiles, and the manual's table of types follows from them") {
  const Arena arena;
  Files files;
  files.mount(builtin_library());
  Diagnostics diags;
  const std::string table = table_of_types(files, diags);
  REQUIRE_EQ(render_as_text(diags, files.sources(), false), "");

  const std::string path = "docs/targets.md";
  const std::string page = test::read_file(path);
  constexpr std::string_view kStart = "<!-- generated: types -->\n";
  const std::size_t start = page.find(kStart) + kStart.size();
  const std::size_t length = page.find("<!-- end -->", start) - start;
  if (std::getenv("MANTUS_UPDATE") != nullptr) {
    test::write_file(path, std::string(page).replace(start, length, table));
  } else {
    INFO("MANTUS_UPDATE=1 rewrites it");
    CHECK_EQ(page.substr(start, length), table);
  }
}

TEST_CASE("a secret that reaches a resource stops the build before anything is printed") {
  const Arena arena;
  const Files files;
  Diagnostics diags;
  Stack stack;
  Node resource;
  resource.name = Symbol("note");
  resource.type = native::type(Symbol("OS::Heat::Value"));
  resource.assign({{}, Symbol("value"), Value::list({Value::string("canary").as_sensitive()})});
  stack.graph.add_node(std::move(resource));

  CHECK(emit(stack, *find_target("hot"), diags).empty());
  const std::string said = render_as_text(diags, files.sources(), false);
  CHECK_NE(said.find("[exposed-secret]"), std::string::npos);
  CHECK_EQ(said.find("canary"), std::string::npos);
}

}  // namespace
}  // namespace mantus
