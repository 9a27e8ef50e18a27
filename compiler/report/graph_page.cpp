#include "compiler/report/graph_page.h"

#include <range/v3/view/transform.hpp>

#include "compiler/report/escape.h"
#include "compiler/report/graph_text.h"
#include "compiler/report/layout.h"
#include "compiler/report/picture.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "compiler/value/json.h"
#include "compiler/value/lists.h"

namespace mantus {
namespace {

constexpr Error<std::size_t, std::size_t, std::size_t, std::size_t> kTooLarge{
    "graph-too-large", "a page holds up to {} nodes and {} edges, and this graph has {} and {}"};
// Past these, the layout takes minutes.
constexpr std::size_t kMostBoxes = 1000;
constexpr std::size_t kMostArrows = 3000;

Value describe(const Picture& picture) {
  const auto box = [&](const Picture::Box& each) {
    return Value::map({{"colour", Value::string(picture.colour(each.aspect))},
                       {"implied", Value::boolean(each.implied)}});
  };
  const auto aspect = [&](Symbol name) {
    return Value::map(
        {{"name", Value::string(name)}, {"colour", Value::string(picture.colour(name))}});
  };
  return Value::map(
      {{"boxes", list_from(picture.boxes, box)},
       {"frames", string_list(picture.frames | ranges::views::transform(&Picture::Frame::name))},
       {"aspects", list_from(picture.aspects, aspect)}});
}

std::string data_block(std::string_view id, std::string_view json) {
  // With no `<` left, nothing in it can end the element.
  return fmt::format("<script type=\"application/json\" id=\"{}\">{}</script>\n", id,
                     replace_all(json, "<", "\\u003c"));
}

}  // namespace

std::optional<std::string> picture_as_page(const Picture& picture, std::string_view graph_json,
                                           std::string_view title, const Files& files,
                                           Diagnostics& diags) {
  if (picture.boxes.size() > kMostBoxes || picture.arrows.size() > kMostArrows) {
    diags
        .report(kTooLarge, {}, kMostBoxes, kMostArrows, picture.boxes.size(), picture.arrows.size())
        .help("use --format dot or --format json, which have no limit");
    return std::nullopt;
  }
  const std::optional<std::string> layout = lay_out(picture_as_outline(picture), diags);
  if (!layout) return std::nullopt;
  const auto part = [&](std::string_view name) {
    return files.in_memory(fmt::format("{}/compiler/report/page/{}", kBuiltinRoot, name))->bytes;
  };
  const std::string data = data_block("graph", graph_json) + data_block("layout", *layout) +
                           data_block("picture", print_json(describe(picture)));
  return fmt::format(fmt::runtime(part("page.html")), fmt::arg("title", escape_markup(title)),
                     fmt::arg("style", part("page.css")), fmt::arg("data", data),
                     fmt::arg("script", part("page.js")));
}

}  // namespace mantus
