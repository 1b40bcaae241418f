//===- InputDrawer.h - Makes up the inputs of some calls --------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_VALUES_INPUTDRAWER_H
#define MLIRD_CLIENT_MLIRD_VALUES_INPUTDRAWER_H

#include "client/mlird/values/Calls.h"
#include "client/mlird/values/RandomValues.h"

#include <set>

namespace mlird::client {

/// How dynamic sizes are chosen. Sizes with one name are always equal.
struct Sizes {
  enum Kind {
    Equal,
    /// The first axis has the size 1, as a batch of one image has.
    EqualButFirst,
    /// Each axis is longer than the one before it.
    ByAxis,
    /// Each is one of two, by chance, and both occur if they can.
    Mixed,
  };

  int64_t size;
  Kind kind = Equal;
};

/// An axis of an input.
using Axis = std::pair<const Port *, size_t>;
using Axes = std::set<Axis>;

struct Recipe {
  Sizes sizes;
  Floats floats;
  Integers integers;
  /// Whether about half of the integer inputs are safe indices instead.
  bool isCautious = false;
  Magnitude magnitude;
  /// How often each entry point of a module with state is called. The last
  /// round reads what the others wrote, whichever entry point does so.
  int rounds = 3;
};

/// The entry points that are tested together, and what the user gave of their
/// inputs.
struct Subject {
  std::vector<const EntryPoint *> entries;
  /// Empty, or for the only entry point.
  PortValues given;
  /// Whether each is called several times, so that its state shows.
  bool repeats = false;
};

class InputDrawer {
public:
  InputDrawer(const Subject &subject, uint64_t seed);

  /// An error is an input that is too large.
  absl::StatusOr<Calls> draw(const Recipe &recipe);

  /// From now on these axes have this size, whatever a recipe says.
  void stretch(Axes axes, int64_t size) {
    stretched = std::move(axes);
    stretchedSize = size;
  }
  /// The dynamic axes that are free to choose. Those of one name are together.
  std::vector<Axes> listFreeAxes() const;
  bool drawsFloats() const;

  /// The elements of all inputs that are made up, if each dynamic size that is
  /// not stretched is this.
  double countElements(int64_t size) const;
  bool hasDynamicSizes() const { return countElements(2) > countElements(1); }
  /// The static sizes of the ports, which a dynamic one may have to match.
  std::set<int64_t> listStaticSizes() const;

private:
  bool isGiven(size_t input) const {
    return !subject.given.empty() && subject.given[input];
  }
  std::map<std::string, int64_t> findGivenSizes() const;
  Shape drawShape(const Port &port, Sizes sizes,
                  std::map<std::string, int64_t> &named);
  absl::StatusOr<Call> drawCall(const EntryPoint &entry, const Recipe &recipe,
                                std::map<std::string, int64_t> &named);
  absl::StatusOr<Calls> drawCalls(const Recipe &recipe);

  const Subject &subject;
  Engine engine;
  Axes stretched;
  int64_t stretchedSize = 0;
  /// The dynamic sizes of the last calls that were drawn.
  std::set<int64_t> drawnSizes;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_VALUES_INPUTDRAWER_H
