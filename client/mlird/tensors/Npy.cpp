//===- Npy.cpp - numpy's .npy files ---------------------------------------===//

#include "client/mlird/tensors/Npy.h"

#include "client/mlird/tensors/NpyHeader.h"
#include "support/FileDescriptor.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

#include <algorithm>

using namespace mlird;
using namespace mlird::client;
using absl::InvalidArgumentError;

static constexpr std::string_view magic = "\x93NUMPY";

namespace {
/// A `descr` such as "<f4", taken apart.
struct StoredType {
  explicit StoredType(const std::string &descr) {
    if (descr.size() < 2 || !std::strchr("<>|=", descr[0]))
      return;
    isBigEndian = descr[0] == '>';
    kind = descr[1];
    if (!absl::SimpleAtoi(descr.substr(2), &size))
      size = 0;
  }

  bool isBigEndian = false;
  char kind = '\0';
  size_t size = 0;
};
} // namespace

static absl::Status refuseDamaged(const std::string &cause) {
  return InvalidArgumentError(cause + "; save it again with numpy.save");
}

static absl::StatusOr<std::string> readExactly(int descriptor, size_t size,
                                               const char *part) {
  MLIRD_ASSIGN_OR_RETURN(std::string bytes, readAll(descriptor, size));
  if (bytes.size() < size)
    return refuseDamaged(absl::StrCat("it is truncated: its ", part, " has ",
                                      bytes.size(), " of ", size, " bytes"));
  return bytes;
}

static absl::StatusOr<NpyHeader> readHeader(int descriptor) {
  MLIRD_ASSIGN_OR_RETURN(std::string start, readAll(descriptor, magic.size()));
  if (start.empty())
    return InvalidArgumentError("it is empty; save an array with numpy.save");
  if (start.starts_with("PK"))
    return InvalidArgumentError(
        "it is a zip archive, such as a .npz file; save one of its arrays with "
        "numpy.save(FILE, numpy.load(ARCHIVE)[KEY])");
  if (start != magic)
    return InvalidArgumentError(
        "it is not a .npy file; save the array with numpy.save");
  MLIRD_ASSIGN_OR_RETURN(std::string version,
                         readExactly(descriptor, 2, "version"));
  if (version[0] < 1 || version[0] > 3 || version[1] != 0)
    return InvalidArgumentError(absl::StrCat(
        "it is in version ", version[0] & 0xFF, ".", version[1] & 0xFF,
        " of the format, and mlird reads 1.0 to 3.0; save it with "
        "numpy.lib.format.write_array(FILE, array, version=(3, 0))"));
  MLIRD_ASSIGN_OR_RETURN(
      std::string length,
      readExactly(descriptor, version[0] == 1 ? 2 : 4, "header's length"));
  uint32_t size = 0;
  std::memcpy(&size, length.data(), length.size());
  MLIRD_ASSIGN_OR_RETURN(std::string text,
                         readExactly(descriptor, size, "header"));
  if (std::optional<NpyHeader> header = parseNpyHeader(text))
    return *std::move(header);
  return refuseDamaged("its header is damaged");
}

static absl::Status refuseType(const std::string &cause,
                               const ElementType &type,
                               const char *source = "array") {
  std::string name =
      type.extensionName ? absl::StrCat("ml_dtypes.", type.extensionName)
      : type.kind == ElementType::Bool ? "bool"
                                       : absl::StrCat("numpy.", type.name);
  return absl::FailedPreconditionError(
      absl::StrCat(cause, "; convert it with numpy.save(FILE, ", source,
                   ".astype(", name, "))"));
}

/// Gives the type to read the data as, on the way to `wanted`.
static absl::StatusOr<const ElementType *>
chooseType(const std::string &descr, const ElementType &wanted) {
  StoredType stored(descr);
  const ElementType *type = findNumpyType(stored.kind, stored.size);
  if (type == &wanted ||
      (wanted.extensionName && type == findElementType("float32")))
    return type;
  // Of the types of ml_dtypes, one claims to be a float.
  if (wanted.extensionName && stored.size == wanted.size &&
      (stored.kind == 'V' ||
       (stored.kind == 'f' && &wanted == findElementType("f8E5M2"))))
    return &wanted;
  std::string held = descr.empty()        ? "a structured array"
                     : type               ? type->name
                     : stored.kind == 'O' ? "Python objects"
                                          : "the dtype '" + descr + "'";
  return refuseType(absl::StrCat("it holds ", held, ", not ", wanted.name),
                    wanted, descr.empty() ? "array[FIELD]" : "array");
}

static void swapBytes(Tensor &tensor) {
  size_t size = tensor.type->getPartSize();
  for (auto part = tensor.data.begin(); part != tensor.data.end(); part += size)
    std::reverse(part, part + size);
}

/// Reorders data in which the first axis varies fastest.
static void makeRowMajor(Tensor &tensor) {
  const Shape &shape = tensor.shape;
  size_t size = tensor.type->size;
  std::string data(tensor.data.size(), '\0');
  for (size_t from = 0, count = tensor.countElements(); from < count; ++from) {
    size_t to = 0, rest = from;
    for (size_t extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&data[to * size], &tensor.data[from * size], size);
  }
  tensor.data = std::move(data);
}

absl::StatusOr<Tensor> client::readNpy(int descriptor,
                                       const ElementType &type) {
  MLIRD_ASSIGN_OR_RETURN(NpyHeader header, readHeader(descriptor));
  Tensor tensor = {.shape = header.shape};
  MLIRD_ASSIGN_OR_RETURN(tensor.type, chooseType(header.descr, type));
  MLIRD_ASSIGN_OR_RETURN(size_t bytes, countBytes(*tensor.type, tensor.shape));
  MLIRD_ASSIGN_OR_RETURN(tensor.data, readExactly(descriptor, bytes, "data"));
  MLIRD_ASSIGN_OR_RETURN(std::string more, readAll(descriptor, 1));
  if (!more.empty())
    return InvalidArgumentError("it goes on after its array; save each array "
                                "to a file of its own with numpy.save");
  if (StoredType(header.descr).isBigEndian)
    swapBytes(tensor);
  if (header.isFortranOrder)
    makeRowMajor(tensor);
  // To numpy any other byte is true as well, but compiled code needs a 1.
  if (type.kind == ElementType::Bool)
    for (char &byte : tensor.data)
      byte = byte != 0;
  if (tensor.type == &type)
    return tensor;
  absl::StatusOr<Tensor> narrow = narrowExactly(tensor, type);
  if (!narrow.ok())
    return refuseType(messageOf(narrow.status()), type);
  return narrow;
}

std::string client::formatNpy(const Tensor &tensor) {
  const ElementType &type = *tensor.type;
  if (type.extensionName)
    return formatNpy(widen(tensor));
  std::string header = absl::StrCat(
      "{'descr': '", type.size == 1 ? "|" : "<", std::string(1, type.kind),
      type.size, "', 'fortran_order': False, 'shape': (",
      absl::StrJoin(tensor.shape, ", "), tensor.shape.size() == 1 ? "," : "",
      "), }");
  // Version 1.0, in which the header's length has two bytes. The data is to
  // begin at a multiple of 64.
  std::string file = std::string(magic) + '\1' + '\0';
  header.append(63 - (file.size() + 2 + header.size()) % 64, ' ') += '\n';
  file += {char(header.size()), char(header.size() >> 8)};
  return std::move(file) + header + tensor.data;
}
