#include "compiler/report/graph_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <range/v3/view/enumerate.hpp>

#include "compiler/model/vocabulary.h"
#include "compiler/report/escape.h"
#include "compiler/report/picture.h"
#include "compiler/support/diagnostics_text.h"
#include "compiler/support/text.h"

namespace mantus {
namespace {

constexpr std::string_view kFailureColour = "#dc2626";
constexpr std::size_t kMostBoxesInOnePiece = 60;
constexpr std::size_t kMostSpokes = 24;

struct Notation {
  std::function<std::string(std::size_t)> box;
  std::function<std::string(std::size_t)> frame_start;
  std::string_view frame_end;
};

void append_frame(std::string& out, const Picture& picture, std::size_t index,
                  const Notation& notation, const std::string& indent = "  ") {
  for (const std::size_t box : picture.frames[index].boxes) {
    out += fmt::format("{}{}\n", indent, notation.box(box));
  }
  for (const std::size_t inner : picture.frames[index].frames) {
    out += fmt::format("{}{}\n", indent, notation.frame_start(inner));
    append_frame(out, picture, inner, notation, indent + "  ");
    out += fmt::format("{}{}\n", indent, notation.frame_end);
  }
}

std::string dot_quoted(Symbol name) {
  return replace_all(replace_all(name.text(), "\\", "\\\\"), "\"", "\\\"");
}

// Control characters are spelt out, so that a name starts no line and two names stay two nodes.
std::string dot_id(Symbol name) {
  std::string id;
  for (const char c : dot_quoted(name)) {
    const unsigned code = static_cast<unsigned char>(c);
    id += code < ' ' ? fmt::format("\\x{:02x}", code) : std::string(1, c);
  }
  return id;
}

// Graphviz reads entities in a label.
std::string dot_label(Symbol name) {
  return on_one_line(replace_all(dot_quoted(name), "&", "&amp;"));
}

std::string dot_box(const Picture& picture, const Picture::Box& box) {
  std::string more;
  if (!box.aspect.empty()) more += fmt::format(", fillcolor=\"{}\"", picture.colour(box.aspect));
  if (box.implied) more += ", style=\"rounded,filled,dashed\"";
  if (box.failed) more += fmt::format(", color=\"{}\", penwidth=3", kFailureColour);
  return fmt::format(R"("{}" [label="{}\n{}"{}];)", dot_id(box.node->name),
                     dot_label(box.node->name), dot_label(box.node->type->name), more);
}

std::string mermaid_style(const Picture& picture, const Picture::Box& box) {
  std::vector<std::string> parts;
  if (!box.aspect.empty()) {
    parts.push_back(fmt::format("fill:{},color:#111827", picture.colour(box.aspect)));
  }
  if (box.implied) parts.emplace_back("stroke-dasharray:4");
  if (box.failed) parts.push_back(fmt::format("stroke:{},stroke-width:3px", kFailureColour));
  return fmt::format("{}", fmt::join(parts, ","));
}

// In inches, for the page's two lines of fixed-width text: 12 and 10 points, with a margin.
double width_of(const Node& node) {
  const std::size_t tenths = std::max(count_characters(node.name.text()) * 73,
                                      count_characters(node.type->name.text()) * 61);
  return static_cast<double>(tenths + 240) / 720;
}

// In a large graph, the network and other hubs would pull all into one long column. So each box
// keeps one arrow, to what it sits on or else to its least shared target, and the graph falls into
// islands, about one for each server, which Graphviz packs side by side.
std::vector<std::size_t> arrows_to_lay_out(const Picture& picture) {
  std::vector<std::size_t> kept(picture.arrows.size());
  std::iota(kept.begin(), kept.end(), 0);
  if (picture.boxes.size() <= kMostBoxesInOnePiece) return kept;

  std::vector<std::size_t> spokes(picture.boxes.size());
  for (const Picture::Arrow& arrow : picture.arrows) ++spokes[arrow.to];
  std::ranges::stable_sort(kept, {}, [&](std::size_t i) {
    const Picture::Arrow& arrow = picture.arrows[i];
    const bool sits = arrow.edge->type->is(types::kHostedOn) ||
                      arrow.edge->type->is(types::kBindsTo) || arrow.edge->name == "protects";
    return std::tuple(arrow.from, !sits, spokes[arrow.to]);
  });
  const auto same_start = [&](std::size_t a, std::size_t b) {
    return picture.arrows[a].from == picture.arrows[b].from;
  };
  kept.erase(std::unique(kept.begin(), kept.end(), same_start), kept.end());

  std::ranges::fill(spokes, 0);
  for (const std::size_t i : kept) ++spokes[picture.arrows[i].to];
  std::erase_if(kept, [&](std::size_t i) { return spokes[picture.arrows[i].to] > kMostSpokes; });
  return kept;
}

}  // namespace

std::string picture_as_dot(const Picture& picture) {
  std::string out =
      "digraph topology {\n  rankdir=LR;\n  fontname=Helvetica;\n"
      "  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica];\n"
      "  edge [fontname=Helvetica, fontsize=10];\n";
  const auto box = [&](std::size_t i) { return dot_box(picture, picture.boxes[i]); };
  const auto frame = [&](std::size_t i) {
    const Symbol name = picture.frames[i].name;
    return fmt::format(R"(subgraph "cluster_{}" {{ label="{}";)", dot_id(name), dot_label(name));
  };
  append_frame(out, picture, 0, {box, frame, "}"});
  for (const Picture::Arrow& arrow : picture.arrows) {
    out += fmt::format("  \"{}\" -> \"{}\" [label=\"{}\"];\n",
                       dot_id(picture.boxes[arrow.from].node->name),
                       dot_id(picture.boxes[arrow.to].node->name), dot_label(arrow.edge->name));
  }
  return out + "}\n";
}

std::string picture_as_mermaid(const Picture& picture) {
  std::string out = "flowchart LR\n";
  const auto box = [&](std::size_t i) {
    const Node& node = *picture.boxes[i].node;
    return fmt::format("n{}[\"{}<br>{}\"]", i, escape_mermaid(node.name.text()),
                       escape_mermaid(node.type->name.text()));
  };
  const auto frame = [&](std::size_t i) {
    return fmt::format("subgraph f{}[\"{}\"]", i, escape_mermaid(picture.frames[i].name.text()));
  };
  append_frame(out, picture, 0, {box, frame, "end"});
  for (const Picture::Arrow& arrow : picture.arrows) {
    out += fmt::format("  n{} -->|\"{}\"| n{}\n", arrow.from,
                       escape_mermaid(arrow.edge->name.text()), arrow.to);
  }
  for (const auto& [i, each] : ranges::views::enumerate(picture.boxes)) {
    const std::string style = mermaid_style(picture, each);
    if (!style.empty()) out += fmt::format("  style n{} {}\n", i, style);
  }
  return out;
}

std::string picture_as_outline(const Picture& picture) {
  // So many columns of islands fill a screen's shape, at about eight boxes to a square.
  const double columns = std::ceil(std::sqrt(static_cast<double>(picture.boxes.size() + 1) / 8));
  // Graphviz 2.42 reads freed memory when it packs a graph that has clusters.
  const std::string packing =
      picture.frames.size() > 1 ? "" : fmt::format(" pack=30; packmode=array_c{};", columns);
  std::string out = fmt::format(
      "digraph {{\n  rankdir=LR; nodesep=0.2; ranksep=0.7;{}\n"
      "  node [shape=box, label=\"\", fixedsize=true, height=0.55];\n  edge [arrowhead=none];\n",
      packing);
  const auto box = [&](std::size_t i) {
    return fmt::format("n{} [width={:.2f}];", i, width_of(*picture.boxes[i].node));
  };
  const auto frame = [](std::size_t i) {
    return fmt::format("subgraph cluster_{} {{ margin=22;", i);
  };
  append_frame(out, picture, 0, {box, frame, "}"});
  for (const std::size_t i : arrows_to_lay_out(picture)) {
    out += fmt::format("  n{} -> n{} [id={}];\n", picture.arrows[i].from, picture.arrows[i].to, i);
  }
  return out + "}\n";
}

}  // namespace mantus
