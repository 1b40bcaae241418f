//===- RandomInput.cpp - Inputs that the user did not give ----------------===//

#include "client/mlird/run/RandomInput.h"

#include <random>

using namespace mlird;
using namespace mlird::client;

/// The standard fixes this engine's numbers, but not those of a distribution.
using Engine = std::mt19937_64;

/// From 0 up to 1, where a square root or a probability is valid too.
template <typename T>
static T drawFraction(Engine &engine) {
  constexpr int digits = std::numeric_limits<T>::digits;
  return T(engine() >> (64 - digits)) / T(uint64_t(1) << digits);
}

template <typename T>
static void fillFloats(Tensor &tensor, Engine &engine) {
  for (size_t offset = 0; offset < tensor.data.size(); offset += sizeof(T)) {
    T value = drawFraction<T>(engine);
    std::memcpy(&tensor.data[offset], &value, sizeof value);
  }
}

static void fillNarrowFloats(Tensor &tensor, Engine &engine) {
  // The bit patterns begin with the values below 1, in order.
  std::vector<float> values = listValues(*tensor.type);
  values.erase(std::ranges::find(values, 1.0f), values.end());
  for (size_t i = 0, count = tensor.countElements(); i < count; ++i) {
    auto above = std::upper_bound(values.begin() + 1, values.end(),
                                  drawFraction<float>(engine));
    tensor.setBits(i, above - values.begin() - 1);
  }
}

/// Only 0 and 1 suit a token id, an index and a mask alike. A quantized value
/// may be any.
static void fillIntegers(Tensor &tensor, Engine &engine, bool isQuantized) {
  for (size_t i = 0, count = tensor.countElements(); i < count; ++i)
    tensor.setBits(i, isQuantized ? engine() : engine() % 2);
}

static absl::StatusOr<Tensor>
makeRandomInput(const Port &port,
                const std::map<std::string, int64_t> &namedSizes) {
  Shape shape = port.shape;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (auto named = namedSizes.find(port.sizeNames[axis]);
        shape[axis] == dynamicSize)
      shape[axis] = named == namedSizes.end() ? 1 : named->second;
  const ElementType &type = *port.type;
  MLIRD_ASSIGN_OR_RETURN(Tensor tensor, createTensor(type, std::move(shape)));

  std::vector<uint8_t> name(port.name.begin(), port.name.end());
  std::seed_seq seed(name.begin(), name.end());
  Engine engine(seed);
  if (type.isNarrowFloat())
    fillNarrowFloats(tensor, engine);
  else if (type.kind != ElementType::Float && type.kind != ElementType::Complex)
    fillIntegers(tensor, engine, !port.quantization.empty());
  else if (type.getPartSize() == sizeof(float))
    fillFloats<float>(tensor, engine);
  else
    fillFloats<double>(tensor, engine);
  return tensor;
}

absl::StatusOr<std::vector<Tensor>>
client::completeInputs(const std::vector<Port> &ports, PortValues given) {
  std::map<std::string, int64_t> namedSizes = findNamedSizes(ports, given);
  std::vector<Tensor> inputs;
  for (size_t i = 0; i < ports.size(); ++i) {
    absl::StatusOr<Tensor> tensor =
        given[i] ? *std::move(given[i]) : makeRandomInput(ports[i], namedSizes);
    if (!tensor.ok())
      return absl::ResourceExhaustedError("cannot make up the input '" +
                                          ports[i].name +
                                          "': " + messageOf(tensor.status()));
    inputs.push_back(*std::move(tensor));
  }
  return inputs;
}
