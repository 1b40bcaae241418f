//===- InitOp.cpp - The needed part of the init op ------------------------===//

#include "passes/tf/Format/InitOp.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace mlird::tf::importer {

static bool makesState(const Node &node) {
  return node.def && (isVariable(*node.def) ||
                      llvm::is_contained(node.outputTypes, Resource) ||
                      (node.inputs.empty() && node.getOp().contains("Table")));
}

/// The nodes that the target waits for, once groups of them are taken apart.
static SmallVector<unsigned> findMembers(const Graph &graph) {
  SetVector<unsigned> seen(llvm::from_range, graph.targets);
  SmallVector<unsigned> members;
  for (size_t next = 0; next < seen.size(); ++next) {
    if (const Node &node = graph.nodes[seen[next]]; node.getOp() == "NoOp")
      seen.insert_range(node.controls);
    else
      members.push_back(seen[next]);
  }
  return members;
}

std::optional<Graph> findNeededInitializers(const MetaGraph &meta,
                                            Library &library,
                                            const Variables &variables,
                                            ArrayRef<Graph> signatures) {
  Graph all(library, meta.graph), needed(library, meta.graph);
  if (meta.initOp.empty())
    return needed;
  if (failed(all.addTarget(meta.initOp)) || failed(all.complete()))
    return std::nullopt;

  // Members belong together if they share any node or variable.
  SmallVector<unsigned> members = findMembers(all);
  llvm::IntEqClasses parts(all.nodes.size());
  DenseMap<Variables::Identity, unsigned> state;
  SetVector<unsigned> reached(llvm::from_range, members);
  for (size_t next = 0; next < reached.size(); ++next) {
    unsigned index = reached[next];
    const Node &node = all.nodes[index];
    auto sources = llvm::to_vector(node.controls);
    for (Edge input : node.inputs)
      sources.push_back(input.node);
    if (makesState(node))
      sources.push_back(state.try_emplace(variables.identify(*node.def), index)
                            .first->second);
    for (unsigned source : sources)
      parts.join(index, source);
    reached.insert_range(sources);
  }
  parts.compress();

  DenseSet<unsigned> used;
  for (const Graph &signature : signatures)
    for (const Node &node :
         llvm::make_filter_range(signature.nodes, makesState))
      if (auto found = state.find(variables.identify(*node.def));
          found != state.end())
        used.insert(parts[found->second]);
  for (unsigned member : members)
    if (used.contains(parts[member]) &&
        failed(needed.addTarget(all.nodes[member].def->name)))
      return std::nullopt;
  if (failed(needed.complete()))
    return std::nullopt;
  return needed;
}

} // namespace mlird::tf::importer
