#include <doctest/doctest.h>

#include <array>
#include <random>
#include <string>

#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/diagnostics_text.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "compiler/yaml/halves.h"
#include "compiler/yaml/packed.h"
#include "compiler/yaml/read.h"

namespace mantus {
namespace {

struct Parsed {
  Files files;
  Diagnostics diags;
  Value root;

  explicit Parsed(std::string_view text) {
    const MemoryFile file{"a.yaml", arena_text(text), {}};
    files.mount({&file, 1});
    root = read_yaml(file.path, {}, files, diags);
  }
  std::string code() const { return std::string(diags.all().empty() ? "" : diags.all()[0].code); }
  std::string report() const { return render_as_text(diags, files.sources(), false); }
};

TEST_CASE("scalars keep their spelling") {
  const Parsed file("a: 1.10\nb: '1.10'\nc: 0x1F\nd: yes\ne:\nf: !!str 5\n");
  CHECK(file.root["a"].is(Value::Kind::kFloat));
  CHECK(std::string(file.root["a"].text()) == "1.10");
  CHECK(file.root["b"].is_string());
  CHECK(file.root["c"].as_integer() == 31);
  CHECK(file.root["d"].is_string());
  CHECK(file.root["e"].is_null());
  CHECK(file.root["f"].is_string());
}

TEST_CASE("a byte order mark and CRLF change neither values nor places") {
  const Parsed file(
      "\xEF\xBB\xBF"
      "é: |\r\n  x\r\n  y\r\nb: [ü, here]\r\n");
  CHECK(std::string(file.root["é"].text()) == "x\ny\n");
  const Location at = file.files.sources().locate(file.root["b"].items()[1].span());
  CHECK(at.line == 4);
  CHECK(at.column == 8);
}

TEST_CASE("a map's own keys win over merged ones, and the earlier merge over the later") {
  const Parsed file("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3}\n");
  CHECK(describe(file.root["z"]) == "{a: 3, b: 1, c: 2}");
}

TEST_CASE("bad YAML is refused with its cause") {
  CHECK(Parsed("a: [1, 2\n").code() == "yaml-syntax");
  CHECK(Parsed("a: \"open\nb: 2\n").code() == "yaml-syntax");
  CHECK(Parsed("a: 'it''s\nb: 2\n\n").code() == "yaml-syntax");
  CHECK(Parsed("a: 1\na: 2\n").code() == "repeated-key");
  CHECK(Parsed("a: 1\n---\nb: 2\n").code() == "yaml-documents");
  CHECK(Parsed("a: 1\n---\n").code().empty());
  CHECK(Parsed("rule: ! R.host\n").code() == "yaml-tag");
  CHECK(Parsed("rule: !ref x\n").code() == "yaml-tag");
  CHECK(Parsed("a: &a [*a]\n").code() == "alias-cycle");
  CHECK(Parsed("a: {<<: 1}\n").code() == "yaml-merge");
  CHECK(Parsed("a: caf\xE9\n").code() == "not-utf8");
  CHECK(Parsed(std::string(300, '[') + std::string(300, ']')).code() == "nesting-too-deep");
}

TEST_CASE("aliases cannot expand without limit") {
  std::string text = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 40; ++i) text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  CHECK(Parsed(text).code() == "alias-expansion");
}

TEST_CASE("an excerpt masks a secret even when the file does not parse") {
  const std::string report = Parsed("db_password: hunter2: x\n").report();
  CHECK(report.find("db_password: ***") != std::string::npos);
  CHECK(report.find("hunter2") == std::string::npos);
}

TEST_CASE("a packed tree unpacks to the same values and places") {
  const Parsed file("a: [1, 2.5, true, ~]\nb: {c: \"x\\ny\"}\n");
  const SourceFile& source = file.files.sources().file(file.root.span());
  const Value again = unpack_tree(arena_text(pack_tree(file.root, source)), source);
  CHECK((again == file.root));
  CHECK((again["b"]["c"].span() == file.root["b"]["c"].span()));
}

std::string random_map(std::mt19937& dice, const std::string& indent) {
  static constexpr std::array kValues{"1",
                                      "",
                                      "[a, b]",
                                      "{x: 1,\n$y: 2}",
                                      "\"a\n$k: b\"",
                                      "'a\nk:\n  j: b'",
                                      "|\n$  k: v",
                                      "a\n$  b",
                                      "\n$- k: 1\n$  j: 2",
                                      "\n$- k: 1\n$- j: 2\n$  k:\n$  - i: 3\n$- k: x\n$- 4",
                                      "\n$  - k: |\n$      - j: 2\n$  - j: 2\n$  - k: [1,\n$    2]",
                                      "|\n$  - k: cat <<EOF\n$  - j: 2",
                                      "&a {k: 1}",
                                      "[*a]",
                                      "1 # k: v\n#k:"};
  std::string text;
  for (std::size_t count = 1 + dice() % 4; count != 0; --count) {
    text += fmt::format("{}k{}:", indent, dice() % 60);
    if (indent.size() < 6 && dice() % 2 == 0) {
      text += (dice() % 20 == 0 ? " &a\n" : "\n") + random_map(dice, indent + "  ");
    } else {
      text += " " + replace_all(kValues.at(dice() % kValues.size()), "$", indent) + "\n";
    }
  }
  return text;
}

TEST_CASE("a long list of maps is cut between two items") {
  for (const std::string indent : {"", "  "}) {
    std::string text = "kind: Architecture\ncomponents:\n";
    for (int i = 0; i < 9; ++i)
      text += fmt::format("{0}- name: n{1}\n{0}  size: !ref n{1}\n", indent, i);
    const Value joined = parse_in_halves({"a.yaml", arena_text(text), 1}).value_or(Value());
    CHECK((joined == Parsed(text).root));
    // In quotes, the `kind` is none, and a reference is then an error for the whole parse to
    // report.
    CHECK_FALSE(parse_in_halves({"a.yaml", arena_text("a: 'x\n" + text.replace(18, 0, "'")), 1}));
  }
}

TEST_CASE("parsing in halves gives the tree of the whole, or none") {
  std::mt19937 dice(1);
  int halved = 0;
  for (int i = 0; i < 1500; ++i) {
    const SourceFile file{"a.yaml", arena_text(random_map(dice, "")), 1};
    const std::optional<Value> joined = parse_in_halves(file);
    if (!joined) continue;
    ++halved;
    INFO(std::string(file.text));
    Diagnostics diags;
    const YamlDocument whole = parse_yaml(file, diags).value_or(YamlDocument{});
    CHECK(whole.repeated_keys.empty());
    CHECK(pack_tree(*joined, file) == pack_tree(whole.root, file));
  }
  CHECK(halved > 300);
}

}  // namespace
}  // namespace mantus
