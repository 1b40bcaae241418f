//===- InputSets.cpp - The search for inputs that a module takes ----------===//

#include "client/mlird/values/InputSets.h"

#include "absl/strings/str_join.h"

using namespace mlird;
using namespace mlird::client;

/// The sizes lie on and beside the widths of vectors. Small ones come first, so
/// that a difference is easy to read, and a slow module gets the cheapest sets.
static constexpr Recipe recipes[] = {
    {{3}, Floats::Whole, Integers::Indices},
    {{1}, Floats::Fractions, Integers::Bits},
    {{8}, Floats::PositiveFractions, Integers::Counts},
    {{17}, Floats::Whole, Integers::Signed},
    {{7, Sizes::ByAxis}, Floats::Fractions, Integers::Indices},
    {{16}, Floats::Quarters, Integers::Counts},
    {{9}, Floats::Spread, Integers::Hundreds},
    {{4, Sizes::Mixed}, Floats::Whole, Integers::Signed},
    {{33}, Floats::Fractions, Integers::Counts},
    {{15}, Floats::Quarters, Integers::Extremes},
    {{2}, Floats::PositiveWhole, Integers::Indices},
    {{5}, Floats::Spread, Integers::Any},
    {{1}, Floats::NonFinite, Integers::Signed},
    {{9}, Floats::NonFinite, Integers::Indices},
};

/// Dynamic sizes are made smaller until the inputs have no more elements.
static constexpr double usualElements = 1 << 17, mostElements = 1 << 24;
/// Tiny inputs cover little, so each recipe is followed until it has given this
/// many elements.
static constexpr double wantedElements = 64, mostRounds = 16;

namespace {
class Search {
public:
  Search(const Subject &subject, const DrawingOptions &options,
         const std::function<Reception(absl::StatusOr<Calls>)> &take)
      : drawer(subject, options.seed), options(options), take(take) {}

  void run();
  std::optional<Recipe> getFirstTaken() const { return firstTaken; }

private:
  Reception offer(const Recipe &recipe);
  void follow(Recipe recipe);
  void followAll();
  void findSizes();

  InputDrawer drawer;
  const DrawingOptions &options;
  const std::function<Reception(absl::StatusOr<Calls>)> &take;
  /// By the hash of a set.
  std::map<size_t, Reception> known;
  std::optional<Sizes> takenSizes;
  std::optional<Recipe> firstTaken;
  std::set<Integers> slowIntegers;
  size_t lastResorts = 0;
  bool isDone = false;
};
} // namespace

static size_t hashInputs(const Calls &calls) {
  std::string digests;
  for (const Call &call : calls) {
    digests += call.entry->name;
    for (const Tensor &input : call.inputs)
      absl::StrAppend(&digests, " ", absl::StrJoin(input.shape, "x"), " ",
                      std::hash<std::string>()(input.data));
  }
  return std::hash<std::string>()(digests);
}

Reception Search::offer(const Recipe &recipe) {
  if (isDone)
    return Reception::Enough;
  absl::StatusOr<Calls> calls = drawer.draw(recipe);
  auto [place, isNew] = known.try_emplace(calls.ok() ? hashInputs(*calls) : 0);
  if (isNew)
    place->second = take(std::move(calls));
  Reception reception = place->second;
  isDone = reception == Reception::Enough;
  if (reception == Reception::TooSlow)
    slowIntegers.insert(recipe.integers);
  if (reception == Reception::Taken && recipe.sizes.kind != Sizes::Mixed &&
      (!takenSizes || recipe.sizes.size > 1)) {
    if (!takenSizes || takenSizes->size == 1)
      firstTaken = recipe;
    takenSizes = recipe.sizes;
  }
  return reception;
}

/// Tries the recipe, and then gives up one part of it after another.
void Search::follow(Recipe recipe) {
  auto isRefused = [&] { return offer(recipe) == Reception::Refused; };
  while (recipe.sizes.size > 1 &&
         drawer.countElements(recipe.sizes.size) >
             std::max(usualElements, drawer.countElements(1)))
    --recipe.sizes.size;
  if (slowIntegers.contains(recipe.integers))
    recipe.integers = slowIntegers.contains(Integers::Counts)
                          ? Integers::Ones
                          : Integers::Counts;
  if (!isRefused())
    return;

  recipe.isCautious = true;
  bool isUneven = drawer.hasDynamicSizes() && recipe.sizes.kind != Sizes::Equal;
  if (isUneven)
    recipe.sizes.kind = Sizes::Mixed;
  // Where sizes without names must agree, chance has to find out which.
  for (int left = isUneven ? 16 : 1; left > 0; --left)
    if (!isRefused())
      return;

  if (takenSizes)
    recipe.sizes = *takenSizes;
  if (!isRefused())
    return;

  constexpr Integers safest[] = {Integers::Bits, Integers::Ones,
                                 Integers::Zeros};
  recipe.integers = safest[lastResorts++ % std::size(safest)];
  recipe.isCautious = false;
  if (!isRefused())
    return;
  recipe.floats = Floats::PositiveFractions;
  offer(recipe);
}

void Search::followAll() {
  int rounds =
      int(std::clamp(wantedElements / std::max(drawer.countElements(5), 1.0),
                     1.0, mostRounds));
  for (int round = 0; round < rounds; ++round)
    for (const Recipe &recipe : recipes)
      if (recipe.floats != Floats::NonFinite || options.drawsNonFinite)
        follow(recipe);
}

/// A dynamic size may have to equal a static one, or be that of an image.
void Search::findSizes() {
  std::set<int64_t> sizes = drawer.listStaticSizes();
  sizes.insert({6, 12, 24, 32, 64, 128, 224, 256, 512, 1024});
  for (int64_t size : sizes)
    for (Sizes::Kind kind : {Sizes::EqualButFirst, Sizes::Equal})
      for (Integers integers : {Integers::Bits, Integers::Ones})
        if (!takenSizes &&
            drawer.countElements(size) <=
                mostElements * double(kind == Sizes::Equal ? 1 : size))
          offer({{size, kind}, Floats::PositiveFractions, integers});
}

void Search::run() {
  followAll();
  if (takenSizes || !drawer.hasDynamicSizes())
    return;
  findSizes();
  if (takenSizes)
    followAll();
}

std::optional<Recipe> client::drawInputSets(
    const Subject &subject, const DrawingOptions &options,
    const std::function<Reception(absl::StatusOr<Calls>)> &take) {
  Search search(subject, options, take);
  search.run();
  return search.getFirstTaken();
}
