// What lowering makes and an emitter prints: the target's own resources, as a graph.
//
//   web (tosca.nodes.Compute)  becomes  web (OS::Nova::Server), web.firewall (...SecurityGroup)
//
// A resource is a node whose type has only a name, and whose origin is a `kMapping` step. Its
// fields are its own properties; what stands beside them lies in the capability `kOptions`.
// Values hold the calls below, `get_input` of a parameter, `concat`, `join` and `token`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/model/by_name.h"
#include "compiler/model/topology.h"
#include "compiler/output/output_file.h"

namespace mantus {

class Diagnostics;

namespace native {

inline const Symbol kRef{"ref"};    ///< ref(RESOURCE)
inline const Symbol kAttr{"attr"};  ///< attr(RESOURCE, ATTRIBUTE, path...)
inline const Symbol kFn{"fn"};      ///< fn(NAME, argument...): a function of the target.
inline const Symbol kRaw{"raw"};    ///< raw(TEXT): an expression in the target's own syntax.

inline const Symbol kOptions{"options"};
/// The option that lists `ref` calls, and the label of their edges.
inline const Symbol kDependsOn{"depends_on"};

/// The setting that maps the names of nodes to the nested stacks that hold their resources.
inline const Symbol kHomes{"homes"};

inline Value ref(Symbol resource) { return Value::call(kRef, {Value::string(resource)}); }
inline bool names_resource(const Value& call) { return call.is_call(kRef) || call.is_call(kAttr); }
/// The resource of a `ref` or `attr`, or the parameter of a `get_input`.
inline Symbol named_by(const Value& call) { return call.arguments().front().symbol(); }

/// The one type of that name. It lives as long as the process. Thread-safe.
const Type* type(Symbol name);

}  // namespace native

struct Stack {
  /// Its inputs are the parameters, of which those in use are printed. It has edges only after
  /// `link_references`.
  Topology graph;
  std::vector<OutputFile> files;
  Value settings;  ///< The rule files' `settings`, with the project's limits merged in.

  /// `settings.limits.NAME`.
  std::optional<std::int64_t> limit(std::string_view name) const;
};

/// Tells which nested stack holds a resource.
class NestedHomes {
 public:
  explicit NestedHomes(const Stack& stack);

  /// Empty for the top stack.
  Symbol of(const Node& resource) const;

 private:
  std::unordered_map<Symbol, Symbol> by_node_;
};

/// Gives each reference that has none an edge, labelled with the field that holds it.
void link_references(Topology& graph);

/// Folds the inputs that `pins` has pinned into the resources and outputs of a stack's graph.
void fold_pinned_inputs(Topology& graph, const Topology& pins, Diagnostics& diags);

/// Reports references to what is not there, cycles, and secrets that would be printed, and takes
/// out the parameters that nothing reads. An emitter may count on all that.
void finish_stack(Stack& stack, Diagnostics& diags);

}  // namespace mantus
