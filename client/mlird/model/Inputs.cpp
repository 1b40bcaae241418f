//===- Inputs.cpp - The tensors that a model is run on --------------------===//

#include "client/mlird/model/Inputs.h"

#include "client/common/LocalFiles.h"
#include "client/mlird/tensors/Npy.h"
#include "client/mlird/tensors/TensorText.h"
#include "proto/Protocol.h"
#include "support/FileDescriptor.h"

#include "absl/strings/str_join.h"

#include <fcntl.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::client;
using absl::NotFoundError;

/// A name may hold '=' too, so the longest one that fits is meant.
static const Port *findNamed(const std::vector<Port> &ports,
                             const std::string &value) {
  const Port *found = nullptr;
  for (const Port &port : ports)
    if (value.starts_with(port.name + "=") &&
        (!found || port.name.size() > found->name.size()))
      found = &port;
  return found;
}

static absl::Status refuseUnnamed(const std::vector<Port> &ports,
                                  const std::string &value,
                                  const std::string &flag,
                                  const std::string &noun) {
  if (ports.empty())
    return NotFoundError(
        absl::StrCat("the entry point has no ", noun, "s; leave out ", flag));
  std::vector<std::string> names;
  for (const Port &port : ports)
    names.push_back("'" + port.name + "' (" + port.formatType() + ")");
  size_t equals = value.rfind('=');
  return NotFoundError(absl::StrCat(
      equals == value.npos
          ? "'" + value + "' does not say which " + noun + " it is for"
          : "there is no " + noun + " '" + value.substr(0, equals) + "'",
      "; write ", flag, " NAME=FILE.npy, where NAME is ",
      ports.size() > 1 ? "one of " : "", absl::StrJoin(names, ", ")));
}

absl::StatusOr<std::vector<std::string>>
client::assignFiles(const std::vector<Port> &ports,
                    const std::vector<std::string> &values,
                    const std::string &flag, const std::string &noun) {
  std::vector<std::string> files(ports.size());
  for (const std::string &value : values) {
    const Port *port = findNamed(ports, value);
    std::string file = port ? value.substr(port->name.size() + 1) : value;
    if (!port && ports.size() == 1 &&
        (value.find('=') == value.npos || access(value.c_str(), F_OK) == 0))
      port = ports.data();
    if (!port)
      return refuseUnnamed(ports, value, flag, noun);
    std::string what = "the " + noun + " '" + port->name + "'";
    if (file.empty())
      return NotFoundError(flag + " names no file for " + what);
    if (!std::exchange(files[port - ports.data()], file).empty())
      return NotFoundError(flag + " gives " + what + " twice; leave one out");
  }
  return files;
}

static absl::Status checkShape(const Port &port, const Shape &shape) {
  if (port.accepts(shape))
    return absl::OkStatus();
  return absl::InvalidArgumentError("it has the shape " + formatShape(shape) +
                                    ", and the model takes " +
                                    formatShape(port.shape, port.sizeNames) +
                                    "; save an array of that shape");
}

static absl::StatusOr<Tensor> readInput(const Port &port,
                                        const std::string &path) {
  std::optional<int> descriptor =
      path == standardInputName ? STDIN_FILENO : findDescriptor(path);
  FileDescriptor file;
  if (!descriptor) {
    file = FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file)
      return absl::UnknownError(std::strerror(errno));
    descriptor = file.get();
  }
  absl::StatusOr<Tensor> tensor = readNpy(*descriptor, *port.type);
  // astype alone would lose the values of floats.
  if (absl::IsFailedPrecondition(tensor.status()) && !port.quantization.empty())
    return absl::FailedPreconditionError(
        messageOf(tensor.status()) + ", but first quantize real values with " +
        port.quantization + ", as numpy.round(array / scale) + zero_point");
  if (tensor.ok())
    MLIRD_RETURN_IF_ERROR(checkShape(port, tensor->shape));
  return tensor;
}

absl::StatusOr<PortValues>
client::readPortFiles(const std::vector<Port> &ports,
                      const std::vector<std::string> &files,
                      const std::string &noun) {
  PortValues values(ports.size());
  for (size_t i = 0; i < ports.size(); ++i) {
    if (files[i].empty())
      continue;
    absl::StatusOr<Tensor> tensor = readInput(ports[i], files[i]);
    if (!tensor.ok())
      return absl::InvalidArgumentError(
          absl::StrCat("cannot use '", files[i], "' as the ", noun, " '",
                       ports[i].name, "': ", messageOf(tensor.status())));
    values[i] = *std::move(tensor);
  }
  return values;
}

std::map<std::string, int64_t>
client::findNamedSizes(const std::vector<Port> &ports,
                       const PortValues &values) {
  std::map<std::string, int64_t> sizes;
  for (size_t i = 0; i < ports.size(); ++i)
    if (values[i])
      for (size_t axis = 0; const std::string &name : ports[i].sizeNames)
        sizes.emplace(name, values[i]->shape[axis++]);
  sizes.erase("");
  return sizes;
}
