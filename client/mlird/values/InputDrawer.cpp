//===- InputDrawer.cpp - Makes up the inputs of some calls ----------------===//

#include "client/mlird/values/InputDrawer.h"

using namespace mlird;
using namespace mlird::client;

InputDrawer::InputDrawer(const Subject &subject, uint64_t seed)
    : subject(subject), engine(seed) {}

double InputDrawer::countElements(int64_t size) const {
  double total = 0;
  for (const EntryPoint *entry : subject.entries) {
    for (size_t i = 0; i < entry->inputs.size(); ++i) {
      double count = !isGiven(i);
      const Port &port = entry->inputs[i];
      for (size_t axis = 0; axis < port.shape.size(); ++axis)
        count *= port.shape[axis] != dynamicSize     ? port.shape[axis]
                 : stretched.contains({&port, axis}) ? stretchedSize
                                                     : size;
      total += count;
    }
  }
  return total;
}

bool InputDrawer::drawsFloats() const {
  for (const EntryPoint *entry : subject.entries)
    for (size_t i = 0; i < entry->inputs.size(); ++i)
      if (!isGiven(i) && entry->inputs[i].type->hasFloats())
        return true;
  return false;
}

std::map<std::string, int64_t> InputDrawer::findGivenSizes() const {
  if (subject.given.empty())
    return {};
  return findNamedSizes(subject.entries.front()->inputs, subject.given);
}

std::vector<Axes> InputDrawer::listFreeAxes() const {
  std::map<std::string, int64_t> given = findGivenSizes();
  std::map<std::string, size_t> places;
  std::vector<Axes> groups;
  for (const EntryPoint *entry : subject.entries) {
    for (size_t i = 0; i < entry->inputs.size(); ++i) {
      const Port &port = entry->inputs[i];
      for (size_t axis = 0; axis < port.shape.size(); ++axis) {
        if (isGiven(i) || port.shape[axis] != dynamicSize ||
            given.contains(port.sizeNames[axis]))
          continue;
        size_t place = groups.size();
        if (const std::string &name = port.sizeNames[axis]; !name.empty())
          place = places.emplace(name, place).first->second;
        groups.resize(std::max(groups.size(), place + 1));
        groups[place].emplace(&port, axis);
      }
    }
  }
  return groups;
}

std::set<int64_t> InputDrawer::listStaticSizes() const {
  std::set<int64_t> sizes;
  for (const EntryPoint *entry : subject.entries)
    for (const std::vector<Port> *ports : {&entry->inputs, &entry->results})
      for (const Port &port : *ports)
        sizes.insert(port.shape.begin(), port.shape.end());
  for (const std::optional<Tensor> &input : subject.given)
    if (input)
      sizes.insert(input->shape.begin(), input->shape.end());
  sizes.erase(dynamicSize);
  return sizes;
}

Shape InputDrawer::drawShape(const Port &port, Sizes sizes,
                             std::map<std::string, int64_t> &named) {
  Shape shape = port.shape;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != dynamicSize)
      continue;
    int64_t size = sizes.size;
    if (stretched.contains({&port, axis}))
      size = stretchedSize;
    else if (sizes.kind == Sizes::EqualButFirst && axis == 0)
      size = 1;
    else if (sizes.kind == Sizes::ByAxis)
      size += int64_t(axis);
    else if (sizes.kind == Sizes::Mixed && engine() % 2)
      size += 2;
    const std::string &name = port.sizeNames[axis];
    shape[axis] = name.empty() ? size : named.emplace(name, size).first->second;
    drawnSizes.insert(shape[axis]);
  }
  return shape;
}

absl::StatusOr<Call>
InputDrawer::drawCall(const EntryPoint &entry, const Recipe &recipe,
                      std::map<std::string, int64_t> &named) {
  Call call = {.entry = &entry};
  // An index is likely to be one into another input.
  std::vector<int64_t> bounds;
  for (size_t i = 0; i < entry.inputs.size(); ++i) {
    const Port &port = entry.inputs[i];
    MLIRD_ASSIGN_OR_RETURN(
        Tensor input,
        isGiven(i)
            ? absl::StatusOr<Tensor>(*subject.given[i])
            : createTensor(*port.type, drawShape(port, recipe.sizes, named)));
    for (int64_t size : input.shape)
      if (size > 1)
        bounds.push_back(size);
    call.inputs.push_back(std::move(input));
  }
  if (bounds.empty())
    bounds.push_back(recipe.isCautious ? 1 : 4);

  for (size_t i = 0; i < entry.inputs.size(); ++i) {
    if (isGiven(i))
      continue;
    ValueStyle style = {recipe.floats, recipe.integers,
                        recipe.isCautious ? std::ranges::min(bounds)
                                          : bounds[engine() % bounds.size()],
                        recipe.magnitude};
    if (recipe.isCautious && engine() % 2)
      style.integers = Integers::Indices;
    if (!entry.inputs[i].quantization.empty())
      style.integers = Integers::Any;
    fillRandomly(call.inputs[i], style, engine);
  }
  return call;
}

absl::StatusOr<Calls> InputDrawer::drawCalls(const Recipe &recipe) {
  drawnSizes.clear();
  std::map<std::string, int64_t> named = findGivenSizes();
  int rounds = subject.repeats ? recipe.rounds : 1;
  std::vector<const EntryPoint *> order = subject.entries;
  Calls calls;
  for (int round = 0; round < rounds; ++round) {
    for (const EntryPoint *entry : order) {
      MLIRD_ASSIGN_OR_RETURN(Call call, drawCall(*entry, recipe, named));
      calls.push_back(std::move(call));
    }
    for (size_t left = order.size(); left > 1; --left)
      std::swap(order[left - 1], order[engine() % left]);
  }
  return calls;
}

absl::StatusOr<Calls> InputDrawer::draw(const Recipe &recipe) {
  for (int tries = recipe.sizes.kind == Sizes::Mixed ? 8 : 1;;) {
    absl::StatusOr<Calls> calls = drawCalls(recipe);
    if (drawnSizes.size() != 1 || --tries == 0)
      return calls;
  }
}
