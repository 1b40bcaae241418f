//===- FurtherSets.cpp - Inputs beyond the usual range --------------------===//

#include "client/mlird/values/FurtherSets.h"

using namespace mlird;
using namespace mlird::client;

/// The original's time that each way may use, and what an input's element costs
/// to make and to send.
static constexpr double shareSeconds = 0.1, elementSeconds = 5e-8;

/// Just past the usual sizes of tiles.
static constexpr int64_t largeSizes[] = {65, 129, 257, 1025, 4097};
static constexpr size_t mostGroups = 64;

/// Past the ends of 8, 16, 32 and 64 bits, and down to where 1 + x is 1.
static constexpr int exponents[] = {8, 17, -12, 70, -16, 33, -30};

static constexpr int longRounds[] = {20, 70, 300};

namespace {
class Variations {
public:
  Variations(const Subject &subject, const Recipe &base, double baseSeconds,
             const DrawingOptions &options,
             const std::function<FurtherReception(FurtherSet)> &take)
      : subject(subject), options(options), drawer(subject, options.seed),
        base(base), baseSeconds(baseSeconds), take(take) {}

  void run();

private:
  /// Unless `expected`, the time that it is likely to take, is too much.
  FurtherReception offer(const Recipe &recipe, double expected);
  void varySizes();
  void varyRounds();
  void varyFloats();

  const Subject &subject;
  const DrawingOptions &options;
  InputDrawer drawer;
  const Recipe &base;
  const double baseSeconds;
  const std::function<FurtherReception(FurtherSet)> &take;
  double secondsLeft = 0;
  bool isDone = false;
};
} // namespace

FurtherReception Variations::offer(const Recipe &recipe, double expected) {
  double drawing = elementSeconds * drawer.countElements(recipe.sizes.size) *
                   (subject.repeats ? recipe.rounds : 1);
  if (isDone || drawing + expected > secondsLeft)
    return {Reception::TooSlow};
  absl::StatusOr<Calls> calls = drawer.draw(recipe);
  if (!calls.ok())
    return {Reception::Refused};
  FurtherReception answer =
      take({*std::move(calls), recipe.floats != base.floats});
  isDone = answer.reception == Reception::Enough;
  secondsLeft -= drawing + (answer.reception == Reception::TooSlow
                                ? shareSeconds
                                : std::max(answer.seconds, baseSeconds));
  return answer;
}

/// Sizes without names may have to be equal, and only a run tells which. These
/// are the likely groups: each alone, those at one place in their shapes, any
/// two or three, and all.
static std::vector<Axes> listGroups(const std::vector<Axes> &free) {
  std::vector<Axes> groups;
  auto add = [&](const Axes &group) {
    if (groups.size() < mostGroups && !std::ranges::count(groups, group))
      groups.push_back(group);
  };
  std::map<int64_t, Axes> byPlace;
  Axes all;
  for (const Axes &axes : free) {
    add(axes);
    all.insert(axes.begin(), axes.end());
    auto [port, axis] = *axes.begin();
    for (int64_t start : {size_t(0), port->shape.size()})
      byPlace[int64_t(axis) - start].insert(axes.begin(), axes.end());
  }
  for (const auto &[place, axes] : byPlace)
    add(axes);
  for (size_t i = 0; i < free.size() && groups.size() < mostGroups; ++i) {
    for (size_t j = 0; j < i; ++j) {
      Axes pair = free[i];
      pair.insert(free[j].begin(), free[j].end());
      add(pair);
    }
  }
  // As the columns of a product are also those of its bias and its total.
  for (size_t i = 0; i < free.size() && groups.size() < mostGroups; ++i) {
    for (size_t j = 0; j < i; ++j) {
      for (size_t k = 0; k < j; ++k) {
        Axes triple = free[i];
        for (size_t other : {j, k})
          triple.insert(free[other].begin(), free[other].end());
        add(triple);
      }
    }
  }
  if (!all.empty() && !std::ranges::count(groups, all))
    groups.push_back(all);
  return groups;
}

void Variations::varySizes() {
  // Each group that suits the original, and its time at the last size.
  std::vector<std::pair<Axes, double>> groups;
  std::vector<Axes> free = drawer.listFreeAxes();
  Axes covered;
  for (const Axes &group : listGroups(free)) {
    if (std::ranges::includes(covered, group))
      continue;
    drawer.stretch(group, largeSizes[0]);
    auto [reception, seconds] = offer(base, 2 * baseSeconds);
    if (reception != Reception::Taken)
      continue;
    covered.insert(group.begin(), group.end());
    groups.emplace_back(group, seconds);
  }
  // Some faults need several tiles along more than one axis.
  if (groups.size() > 1) {
    drawer.stretch(covered, largeSizes[0]);
    if (auto [reception, seconds] = offer(base, 100 * baseSeconds);
        reception == Reception::Taken)
      groups.emplace_back(covered, 4 * seconds);
  }
  for (size_t i = 1; i < std::size(largeSizes); ++i) {
    double growth = double(largeSizes[i]) / largeSizes[i - 1];
    for (auto &[group, last] : groups) {
      drawer.stretch(group, largeSizes[i]);
      auto [reception, seconds] = offer(base, growth * growth * last);
      last = reception == Reception::Taken ? seconds : shareSeconds;
    }
  }
  drawer.stretch({}, 0);
}

void Variations::varyRounds() {
  if (!subject.repeats)
    return;
  Recipe recipe = base;
  double last = baseSeconds;
  for (int rounds : longRounds) {
    double growth = double(rounds) / std::exchange(recipe.rounds, rounds);
    auto [reception, seconds] = offer(recipe, growth * last);
    if (reception != Reception::Taken)
      return;
    last = seconds;
  }
}

void Variations::varyFloats() {
  if (!drawer.drawsFloats())
    return;
  auto offerFloats = [&](Floats floats, Magnitude magnitude) {
    Recipe recipe = base;
    recipe.floats = floats;
    recipe.magnitude = magnitude;
    offer(recipe, baseSeconds);
  };
  offerFloats(Floats::Sparse, {});
  offerFloats(Floats::Rare, {});
  if (!options.drawsExtremes)
    return;
  // Tiny inputs cover little, and may have had just one of the signs.
  std::vector<int> signs = {0, 1};
  if (drawer.countElements(base.sizes.size) < 8)
    signs.insert(signs.end(), {-1, 0, 0, 0});
  for (int sign : signs) {
    for (int exponent : exponents)
      offerFloats(Floats::Scaled, {exponent, sign});
    offerFloats(Floats::PastExp, {.sign = sign});
  }
}

void Variations::run() {
  for (auto vary : {&Variations::varySizes, &Variations::varyRounds,
                    &Variations::varyFloats}) {
    secondsLeft = shareSeconds;
    (this->*vary)();
  }
}

void client::drawFurtherSets(
    const Subject &subject, const Recipe &base, double seconds,
    const DrawingOptions &options,
    const std::function<FurtherReception(FurtherSet)> &take) {
  Variations(subject, base, seconds, options, take).run();
}
