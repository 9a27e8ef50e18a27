#include "compiler/report/picture.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

namespace mantus {
namespace {

constexpr std::string_view kColours[] = {"#bfdbfe", "#fde68a", "#bbf7d0", "#ddd6fe",
                                         "#fed7aa", "#a5f3fc", "#fbcfe8", "#d9f99d",
                                         "#c7d2fe", "#99f6e4", "#e7d3b8", "#f5d0fe"};

// The aspect that is most directly behind something. Empty when there is none.
Symbol aspect_behind(const Step* via) {
  for (const Step* step = via; step != nullptr; step = step->previous) {
    if (step->kind == Step::Kind::kAction) return step->subject;
  }
  return via == nullptr || via->causes.empty() ? Symbol() : via->causes.front();
}

class Framer {
 public:
  explicit Framer(std::vector<Picture::Frame>& frames) : frames_(frames) { frames_.emplace_back(); }

  // What a fused node implies stays in its frame; what an aspect adds to it does not.
  std::size_t frame_of(const Step* via) {
    while (via != nullptr &&
           (via->kind == Step::Kind::kImplied || via->kind == Step::Kind::kCopy)) {
      via = via->previous;
    }
    if (via == nullptr || via->kind != Step::Kind::kSubstitution) return 0;
    if (const auto known = places_.find(via->subject); known != places_.end()) return known->second;
    const std::size_t outer = frame_of(via->previous);
    frames_[outer].frames.push_back(frames_.size());
    frames_.push_back({.name = via->subject});
    return places_[via->subject] = frames_.size() - 1;
  }

 private:
  std::vector<Picture::Frame>& frames_;
  std::unordered_map<Symbol, std::size_t> places_;
};

}  // namespace

std::string_view Picture::colour(Symbol aspect) const {
  if (aspect.empty()) return "#ffffff";
  const auto rank = std::ranges::lower_bound(aspects, aspect) - aspects.begin();
  return kColours[rank % std::ssize(kColours)];
}

Picture make_picture(const Topology& topology, std::span<const Symbol> failed_nodes) {
  Picture picture;
  Framer framer(picture.frames);
  std::set<Symbol> aspects;
  std::vector<std::size_t> box_of(topology.node_slots());
  for (const Node* node : sorted_nodes(topology)) {
    const Step* via = node->origin.via;
    const std::size_t frame = framer.frame_of(via);
    picture.frames[frame].boxes.push_back(box_of[node->index] = picture.boxes.size());
    picture.boxes.push_back(
        {node, aspect_behind(via), via != nullptr && via->kind == Step::Kind::kImplied});
    aspects.insert(node->origin.causes().begin(), node->origin.causes().end());
  }
  for (const Symbol name : failed_nodes) {
    if (const Node* node = topology.find_node(name))
      picture.boxes[box_of[node->index]].failed = true;
  }
  for (const Edge* edge : sorted_edges(topology)) {
    picture.arrows.push_back({edge, box_of[edge->from.index], box_of[edge->to.index]});
    aspects.insert(edge->origin.causes().begin(), edge->origin.causes().end());
  }
  picture.aspects.assign(aspects.begin(), aspects.end());
  return picture;
}

std::vector<const Node*> sorted_nodes(const Topology& topology) {
  std::vector<const Node*> nodes = topology.nodes();
  std::ranges::sort(nodes, {}, &Node::name);
  return nodes;
}

std::vector<const Edge*> sorted_edges(const Topology& topology) {
  std::vector<const Edge*> edges = topology.edges();
  std::ranges::stable_sort(edges, {}, [&](const Edge* edge) {
    return std::tuple(topology[edge->from].name, topology[edge->to].name, edge->name,
                      edge->capability);
  });
  return edges;
}

}  // namespace mantus
