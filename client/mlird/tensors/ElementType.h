//===- ElementType.h - The types of a tensor's elements ---------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_TENSORS_ELEMENTTYPE_H
#define MLIRD_CLIENT_MLIRD_TENSORS_ELEMENTTYPE_H

#include <cstdint>
#include <string_view>
#include <vector>

namespace mlird::client {

struct ElementType {
  /// Each is numpy's letter for it.
  enum Kind : char {
    Bool = 'b',
    Signed = 'i',
    Unsigned = 'u',
    Float = 'f',
    Complex = 'c',
  };

  /// As a library's description has it, which is numpy's name if there is one.
  const char *name;
  Kind kind;
  size_t size;
  /// For a float that numpy lacks: its name in the package ml_dtypes.
  const char *extensionName = nullptr;

  /// The size of one number, of which a complex element has two.
  size_t getPartSize() const { return kind == Complex ? size / 2 : size; }
  bool hasFloats() const { return kind == Float || kind == Complex; }
  /// Whether C++ has no such float.
  bool isNarrowFloat() const { return kind == Float && size < sizeof(float); }
};

/// Each gives null if there is none. Equal types have the same address.
const ElementType *findElementType(std::string_view name);
const ElementType *findNumpyType(char kind, size_t size);

/// For a narrow float. `encode` rounds to the nearest.
double decode(const ElementType &type, uint64_t bits);
uint64_t encode(const ElementType &type, double value);

/// For a float or a complex type: the gap between 1 and the next number, and
/// the least positive number that has all its digits.
double getEpsilon(const ElementType &type);
double getLeastNormal(const ElementType &type);

/// The value of each bit pattern of a narrow float, in their order.
std::vector<float> listValues(const ElementType &type);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_TENSORS_ELEMENTTYPE_H
