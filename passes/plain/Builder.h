//===- Builder.h - Builds loops, checks and calls of the runtime *- C++ -*-===//

#ifndef MLIRD_PASSES_PLAIN_BUILDER_H
#define MLIRD_PASSES_PLAIN_BUILDER_H

#include "passes/codegen/Nodes/Strings.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace mlird::plain {

/// Until `plain-make-library`, the code calls this and then the name in C for a
/// function of the runtime.
constexpr llvm::StringLiteral runtimePrefix = "mlird.plain.";
constexpr llvm::StringLiteral unsetByteName = "mlird_unset_byte";

/// A number of 64 bits: a value of type i64, or an attribute if it is known.
using Word = mlir::OpFoldResult;
using Words = llvm::SmallVector<Word>;
using Predicate = mlir::LLVM::ICmpPredicate;

/// Where the elements of a tensor or a memref lie. Strides count elements.
struct Buffer {
  mlir::Value data;
  mlir::Type element;
  Words sizes, strides;
};

/// A tensor becomes a pointer to a Tensor of Runtime/Runtime.h.
struct PlainTypes : mlir::LLVMTypeConverter {
  explicit PlainTypes(mlir::MLIRContext *context);
};

/// Makes ops of the LLVM dialect, in loops and branches of scf. Values pass to
/// and from other dialects through casts, which the conversion later removes.
class Builder : public mlir::ImplicitLocOpBuilder {
public:
  explicit Builder(mlir::ModuleOp module);

  /// Goes before `op`, and names it in the messages of checks.
  void startAt(mlir::Operation *op);

  mlir::Type getPointerType() { return getType<mlir::LLVM::LLVMPointerType>(); }
  /// Null if LLVM has no such type.
  mlir::Type getStoredType(mlir::Type type) const {
    return converter.convertType(type);
  }
  mlir::Value castTo(mlir::Type type, mlir::Value value);
  mlir::Value getHandle(mlir::Value tensor) {
    return castTo(getPointerType(), tensor);
  }

  Word word(int64_t number) { return getI64IntegerAttr(number); }
  /// `number` is an index or an integer.
  Word toWord(mlir::OpFoldResult number);
  Words toWords(llvm::ArrayRef<mlir::OpFoldResult> numbers);
  Words toWords(mlir::ValueRange numbers);
  mlir::Value get(Word word);
  mlir::Value toIndex(Word word) { return castTo(getIndexType(), get(word)); }
  Word add(Word x, Word y);
  Word subtract(Word x, Word y);
  Word multiply(Word x, Word y);
  Word getBytes(mlir::Type element);

  /// A condition is null if it is known to hold.
  mlir::Value test(Predicate predicate, Word x, Word y);
  mlir::Value both(mlir::Value x, mlir::Value y);
  mlir::Value either(mlir::Value x, mlir::Value y);
  /// `problem` may show `x` and `y`, each with a %lld.
  void require(mlir::Value condition, const llvm::Twine &problem, Word x = {},
               Word y = {});
  void requireSameSizes(llvm::ArrayRef<Word> x, llvm::ArrayRef<Word> y);
  /// The format of `problem`, after the names of the node and the op.
  mlir::Value getMessage(const llvm::Twine &problem);
  mlir::Value getText(llvm::StringRef text) {
    return strings.getAddress(*this, text);
  }

  /// Calls a function of the runtime. A null `result` stands for none.
  mlir::Value call(llvm::StringRef name, mlir::Type result,
                   mlir::ValueRange arguments);
  /// A pointer to `words`, which holds until the next use of this function.
  mlir::Value passWords(llvm::ArrayRef<Word> words);
  /// Memory that the function has once, however often this point is reached.
  mlir::LLVM::AllocaOp allocateOnStack(mlir::Type stored, int64_t count);
  mlir::Value getAddress(mlir::Value pointer, mlir::Type stored, Word offset);
  void defineUnsetByte();
  mlir::Value loadUnsetByte();

  /// Goes into a loop from 0 to `extent`. Keep an InsertionGuard to get out.
  Word enterLoop(Word extent);
  void forEach(llvm::ArrayRef<Word> sizes,
               llvm::function_ref<void(llvm::ArrayRef<Word>)> emit);
  /// Emits only `emitThen` for a null `condition`. `emitElse` may be null.
  void branch(mlir::Value condition, llvm::function_ref<void()> emitThen,
              llvm::function_ref<void()> emitElse = nullptr);

  Buffer getDense(mlir::Value data, mlir::Type element, Words sizes);
  /// For a ranked tensor, and a memref with strides.
  Buffer getBuffer(mlir::Value value);
  Buffer getBuffer(mlir::Value handle, mlir::RankedTensorType type);
  /// For a tensor whose sizes are at hand.
  Buffer getNew(mlir::Value handle, mlir::Type element, Words sizes);
  Buffer readDescriptor(mlir::Value descriptor, mlir::MemRefType type);
  /// `position` is a TensorWord, or follows one.
  Word readWord(mlir::Value handle, Word position);
  /// Gives the handle of a tensor whose elements are unset.
  mlir::Value createTensor(mlir::Type element, llvm::ArrayRef<Word> sizes);
  /// Gives the handle of a tensor that borrows the elements of `dense`.
  mlir::Value wrap(const Buffer &dense);
  /// Takes the reference of `tensor`, and gives a handle that nothing shares.
  mlir::Value makeWritable(mlir::Value tensor);
  mlir::Value wrapConstant(mlir::ElementsAttr value);

  void checkIndices(const Buffer &buffer, llvm::ArrayRef<Word> indices);
  /// These three check nothing.
  mlir::Value locate(const Buffer &buffer, llvm::ArrayRef<Word> indices);
  mlir::Value load(const Buffer &buffer, llvm::ArrayRef<Word> indices);
  void store(mlir::Value value, const Buffer &buffer,
             llvm::ArrayRef<Word> indices);
  /// Checks the slice that `op` takes, and gives it with the rank of `whole`.
  Buffer slice(const Buffer &whole, mlir::OffsetSizeAndStrideOpInterface op);
  /// Takes the sizes from `from`.
  void copy(const Buffer &from, const Buffer &to);

private:
  mlir::Operation *getFunction();
  template <typename Op>
  Word combine(Word x, Word y);

  PlainTypes converter;
  mlir::SymbolTable symbols;
  codegen::StringPool strings;
  llvm::StringRef opName;
  /// By their values, and for tables of words by an array of those.
  llvm::DenseMap<mlir::Attribute, mlir::LLVM::GlobalOp> constants;
  /// The memory of `passWords` in each function.
  llvm::DenseMap<mlir::Operation *, mlir::LLVM::AllocaOp> wordSlots;
};

/// Whether `getBuffer` takes a value of `type`.
bool isBuffer(mlir::Type type);
/// Whether that holds for each tensor and memref that `op` takes or gives.
bool hasOnlyBuffers(mlir::Operation *op);

} // namespace mlird::plain

#endif // MLIRD_PASSES_PLAIN_BUILDER_H
