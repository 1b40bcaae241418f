//===- Schedule.h - The order in which a graph's nodes run ------*- C++ -*-===//

#ifndef MLIRD_PASSES_TF_FORMAT_SCHEDULE_H
#define MLIRD_PASSES_TF_FORMAT_SCHEDULE_H

#include "passes/tf/Format/Regions.h"

namespace mlird::tf::importer {

/// A node, or a whole branch or loop.
struct Step {
  bool isConstruct;
  unsigned index;
};

struct Schedule {
  std::vector<Construct> constructs;
  /// For each side of each construct. The top is side 0 of construct 0.
  std::vector<std::array<std::vector<Step>, 2>> steps;
};

/// Puts each node after its inputs, and otherwise keeps to the order of the
/// file, which is the order in which the program made them.
std::optional<Schedule> makeSchedule(Graph &graph);

} // namespace mlird::tf::importer

#endif // MLIRD_PASSES_TF_FORMAT_SCHEDULE_H
