//===- Entries.h - A file's attributes and types ----------------*- C++ -*-===//

#ifndef MLIRD_PASSES_STABLEHLO_FORMAT_ENTRIES_H
#define MLIRD_PASSES_STABLEHLO_FORMAT_ENTRIES_H

#include "passes/stablehlo/Format/Bytecode.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Location.h"
#include "llvm/ADT/StringMap.h"

namespace mlird::stablehlo::bytecode {

/// Decodes each attribute and type when it is first used. VHLO's become those
/// of the builtin and stablehlo dialects.
class Entries {
public:
  Entries(const Container &file, Progress &progress, mlir::MLIRContext *context)
      : file(file), progress(progress), context(context),
        attributes(file.attributes.size()), types(file.types.size()) {}

  mlir::Attribute getAttribute(uint64_t index);
  mlir::Type getType(uint64_t index);
  /// Only while an entry is being decoded.
  llvm::StringRef getString(uint64_t index);

  /// What the text parser gives, so that both kinds of input agree.
  mlir::Attribute parseAttribute(const llvm::Twine &text);
  mlir::Type parseType(const llvm::Twine &text);

  const Container &file;
  Progress &progress;
  mlir::MLIRContext *const context;

private:
  /// Of an entry with all that it refers to written out, as a printer would.
  struct Extent {
    uint64_t bytes = 0;
    unsigned height = 0;
  };
  template <typename T>
  struct Decoded {
    T value;
    Extent extent;
  };

  template <typename T, typename Decode>
  T get(const std::vector<Entry> &encoded, std::vector<Decoded<T>> &decoded,
        uint64_t index, Decode decode);

  std::vector<Decoded<mlir::Attribute>> attributes;
  std::vector<Decoded<mlir::Type>> types;
  /// The entries that are being decoded, outermost first.
  llvm::SmallVector<Extent> open;
  llvm::StringMap<mlir::Attribute> parsed;
};

/// A cursor that also reads references to strings, attributes and types.
class Fields : public Cursor {
public:
  Fields(llvm::StringRef bytes, Entries &entries)
      : Cursor(bytes, entries.progress), entries(entries),
        context(entries.context) {}

  llvm::StringRef string() { return entries.getString(number()); }

  template <typename T = mlir::Attribute>
  T attribute() {
    return expect<T>(entries.getAttribute(number()));
  }
  mlir::Attribute optionalAttribute();
  llvm::SmallVector<mlir::Attribute> attributes();

  template <typename T = mlir::Type>
  T type() {
    return expect<T>(entries.getType(number()));
  }
  llvm::SmallVector<mlir::Type> types();

  llvm::APInt integer(unsigned width);
  llvm::APFloat real(const llvm::fltSemantics &semantics);

  /// The text of `part` after its `name`, as another attribute quotes it.
  std::string strip(mlir::Attribute part, llvm::StringRef name);

  /// Records that the dialect's `kind` has no encoding with this code.
  std::nullptr_t unknownCode(llvm::StringRef kind, uint64_t code);

  Entries &entries;
  mlir::MLIRContext *const context;

private:
  template <typename T, typename Any>
  T expect(Any any) {
    auto cast = llvm::dyn_cast_if_present<T>(any);
    getProgress().require(static_cast<bool>(cast),
                          "an attribute or a type is of the wrong kind");
    return cast;
  }
};

/// Gives `T::get(arguments...)`, or null if they could not all be read.
template <typename T, typename... Arguments>
T build(Fields &in, const Arguments &...arguments) {
  return in.ok() ? T::get(arguments...) : T();
}

/// A type that is only a code.
struct PlainType {
  uint64_t code;
  llvm::StringLiteral text;
};

// Each of these reads a code, and the fields that follow it.
mlir::Attribute readBuiltinAttribute(Fields &in);
mlir::Type readBuiltinType(Fields &in);
mlir::Attribute readVhloAttribute(Fields &in);
mlir::Type readVhloType(Fields &in);
mlir::Attribute readSdyAttribute(Fields &in);

// The builtin dialect and VHLO lay these out alike.
mlir::Attribute readArray(Fields &in);
mlir::Attribute readDictionary(Fields &in);
mlir::Attribute readElements(Fields &in);
mlir::Attribute readFloat(Fields &in);
mlir::Attribute readInteger(Fields &in);
mlir::Type readComplexType(Fields &in);
mlir::Type readFunctionType(Fields &in);
mlir::RankedTensorType readTensorType(Fields &in, bool hasEncoding);
mlir::Type readTupleType(Fields &in);
mlir::Type readUnrankedType(Fields &in);

/// `text` as a string literal of MLIR.
std::string quote(llvm::StringRef text);

} // namespace mlird::stablehlo::bytecode

#endif // MLIRD_PASSES_STABLEHLO_FORMAT_ENTRIES_H
