// Fusion goes in waves. Each matches all of its nodes against the same graph before it changes
// anything, so the order in which a template lists its nodes decides nothing.
#include "compiler/fuse/fuse.h"

#include <algorithm>
#include <deque>

#include "compiler/fuse/copies.h"
#include "compiler/fuse/instance.h"
#include "compiler/fuse/redirect.h"
#include "compiler/fuse/replaced.h"
#include "compiler/fuse/values.h"
#include "compiler/match/match.h"
#include "compiler/support/parallel.h"

namespace mantus {
namespace {

constexpr Error<Symbol, std::string> kEndless{"endless-substitution",
                                              "the substitution of '{}' never ends: {}"};
constexpr Error<Symbol, std::size_t, std::string> kTooDeep{
    "substitution-too-deep", "the substitutions of '{}' nest more than {} deep: {}"};

constexpr std::size_t kDeepest = 64;
constexpr std::size_t kLongestChainShown = 6;

// One substitution on the way from the user's node to a nested one.
struct Link {
  const Candidate* candidate;
  NodeId node;
  const Link* outer;
};

class Fusion {
 public:
  Fusion(Topology& topology, Substitutions& substitutions, const TargetId& target, bool must_match,
         ReplacedNodes* replaced, Diagnostics& diags)
      : topology_(topology),
        substitutions_(substitutions),
        target_(target),
        must_match_(must_match),
        replaced_(replaced),
        diags_(diags) {}

  // Fuses the abstract nodes from `first` on, but not those that this adds. False when fusion has
  // to stop.
  bool fuse_wave(std::uint32_t first) {
    std::vector<Choice> choices = match(first);
    if (choices.empty()) return true;
    std::size_t growth = 0;
    for (const Choice& choice : choices) {
      const Topology& inner = choice.candidate->topology;
      growth += inner.node_slots() + inner.edge_slots();
      if (!can_end(choice) || !has_room(topology_, growth, choice.boundary, diags_)) return false;
    }
    const HeapWarmer warmer(growth * kBytesPerEntity);
    auto open = take_open_requirements(choices);
    std::deque<Instance> bound;
    for (Choice& choice : choices) {
      const Link link{choice.candidate, choice.boundary.id(), link_of(choice.boundary)};
      Instance& instance = bound.emplace_back(std::move(choice), topology_, diags_);
      links_.emplace(instance.step, link);
      topology_[link.node].substitute = true;  // So a path that needs its inner nodes waits.
      if (!bind(instance)) bound.pop_back();
    }
    std::vector<Instance*> instances;
    for (Instance& instance : bound) {
      if (!copy_contents(instance)) continue;
      move_requirements(instance, open[instance.outer.index], wishes_);
      instances.push_back(&instance);
    }
    for (Instance* instance : instances) bind_paths(*instance);
    for (Instance* instance : instances) move_dependents(*instance);
    redirect_references(instances, topology_, diags_);
    if (replaced_ == nullptr) return true;
    std::vector<Instance>& kept = replaced_->waves.emplace_back();
    for (Instance* instance : instances) kept.push_back(std::move(*instance));
    return true;
  }

  void report_unmet_wishes() {
    Matcher matcher(topology_, substitutions_, target_, must_match_, diags_);
    wishes_.report_unmet(
        topology_, [&](const Node& node) { return matcher.is_abstract(node); }, diags_);
  }
  bool changed_graph() const { return !links_.empty(); }

 private:
  std::vector<Choice> match(std::uint32_t first) {
    Matcher matcher(topology_, substitutions_, target_, must_match_, diags_);
    std::vector<Choice> choices;
    const Matcher::Found found = matcher.find_nodes(first);
    for (const Node* node : found.scripted) matcher.warn_unless_created(*node);
    for (const Node* node : found.abstract) {
      if (std::optional<Choice> choice = matcher.choose(*node))
        choices.push_back(std::move(*choice));
    }
    return choices;
  }

  bool bind(Instance& instance) {
    bind_inputs(instance);
    const Value inputs = deciding_inputs(instance);
    if (!inputs.is_set()) return true;
    std::deque<Candidate>& owner = replaced_ != nullptr ? replaced_->candidates : resolved_again_;
    Candidate& again = owner.emplace_back(
        read_candidate(*instance.candidate->document, inputs, substitutions_.sources()));
    const bool is_sound = !again.faults.has_errors();
    {
      const Diagnostics::Context context(
          diags_, [&](Diagnostic& each) { note_steps(each, instance.step); });
      diags_.merge(std::move(again.faults));
    }
    std::vector<NodeId> left_out;
    for (const Candidate::OptionalNode& each : again.optional_nodes) {
      const Span span = again.topology[each.node].origin.span;
      const auto is_same = [&](NodeId id) { return instance.inner()[id].origin.span == span; };
      if (std::ranges::any_of(instance.left_out, is_same)) left_out.push_back(each.node);
    }
    instance.left_out = std::move(left_out);
    instance.candidate = &again;
    return is_sound;
  }

  std::unordered_map<std::uint32_t, std::vector<OpenRequirement>> take_open_requirements(
      const std::vector<Choice>& choices) {
    std::unordered_map<std::uint32_t, std::vector<OpenRequirement>> taken;
    for (const Choice& choice : choices) taken[choice.boundary.index];
    std::erase_if(topology_.open_requirements, [&](const OpenRequirement& open) {
      const auto found = taken.find(open.node.index);
      if (found != taken.end()) found->second.push_back(open);
      return found != taken.end();
    });
    return taken;
  }

  const Link* link_of(const Node& node) const {
    const auto found = links_.find(node.origin.via);
    return found == links_.end() ? nullptr : &found->second;
  }

  // A template may hold a node of its own type, as long as some property leads to another match.
  bool can_end(const Choice& choice) {
    const Node& node = topology_[choice.boundary.id()];
    const auto is_same = [](const Assignment& a, const Assignment& b) {
      return a.capability == b.capability && a.name == b.name && a.value == b.value;
    };
    std::size_t depth = 0;
    bool repeats = false;
    for (const Link* link = link_of(node); link != nullptr; link = link->outer, ++depth) {
      const Node& earlier = topology_[link->node];
      repeats = repeats ||
                (link->candidate == choice.candidate && earlier.origin.span == node.origin.span &&
                 std::ranges::equal(earlier.properties, node.properties, is_same));
    }
    if (!repeats && depth < kDeepest) return true;
    report_chain(Link{choice.candidate, node.id(), link_of(node)}, repeats);
    return false;
  }

  void report_chain(const Link& last, bool repeats) {
    std::vector<const Link*> chain;
    for (const Link* link = &last; link != nullptr; link = link->outer) chain.push_back(link);
    std::ranges::reverse(chain);
    std::string text;
    for (const Link* link : std::span(chain).first(std::min(chain.size(), kLongestChainShown)))
      text += fmt::format("{} ({}) -> ", topology_[link->node].name, link->candidate->name);
    text += "...";
    const Symbol start = topology_[chain.front()->node].name;
    const Origin& origin = topology_[last.node].origin;
    Diagnostic& error = repeats ? diags_.report(kEndless, origin.span, start, text)
                                : diags_.report(kTooDeep, origin.span, start, kDeepest, text);
    note_steps(error.help("give this node a concrete type, or the template a condition"),
               origin.via);
  }

  Topology& topology_;
  Substitutions& substitutions_;
  TargetId target_;
  bool must_match_;
  ReplacedNodes* replaced_;
  Diagnostics& diags_;
  std::unordered_map<const Step*, Link> links_;
  std::deque<Candidate> resolved_again_;
  Wishes wishes_;
};

}  // namespace

bool fuse_abstract_nodes(Topology& topology, std::uint32_t first_node, Substitutions& substitutions,
                         const TargetId& target, bool must_match, ReplacedNodes* replaced,
                         Diagnostics& diags) {
  Fusion fusion(topology, substitutions, target, must_match, replaced, diags);
  for (std::uint32_t first = first_node; first < topology.node_slots();) {
    const std::uint32_t next = topology.node_slots();
    if (!fusion.fuse_wave(first)) return fusion.changed_graph();
    first = next;
  }
  fusion.report_unmet_wishes();
  const bool copied = make_copies(topology, first_node, must_match, diags);
  return copied || fusion.changed_graph();
}

}  // namespace mantus
