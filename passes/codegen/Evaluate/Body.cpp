//===- Body.cpp - The body of a loop nest, as a program -------------------===//

#include "passes/codegen/Evaluate/Body.h"

#include "passes/codegen/Target/ByteWidth.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mlird::codegen {

static bool fitsInLane(Type type) {
  return type.isIntOrIndexOrFloat() &&
         llvm::is_contained({1, 2, 4, 8}, getByteWidth(type));
}

/// Calls `function` with an unsigned integer of the size of `type`.
template <typename Function>
static void withStorageType(Type type, Function function) {
  switch (getByteWidth(type)) {
  case 1:
    return function(uint8_t());
  case 2:
    return function(uint16_t());
  case 4:
    return function(uint32_t());
  default:
    return function(uint64_t());
  }
}

template <typename Storage>
static Lane read(const char *address) {
  Storage value;
  std::memcpy(&value, address, sizeof(value));
  return value;
}

/// The spare bits of a narrow element may have any value.
static Register dropSpareBits(Program &program, Type type, Register lanes) {
  LaneWidth width(type);
  if (width.bits == 8 * getByteWidth(type))
    return lanes;
  return program.map([=](Lane a) { return width.wrap(a); }, lanes);
}

Register Body::load(const Cursor &cursor) {
  Type type = cursor.array.element;
  if (!fitsInLane(type))
    return nullptr;
  Lane *lanes = program.addRegister();
  withStorageType(type, [&]<typename Storage>(Storage) {
    program.addStep([lanes, &cursor](size_t count) {
      const char *address = cursor.array.base + cursor.position;
      int64_t step = cursor.step;
      for (Lane &lane : MutableArrayRef(lanes, count)) {
        lane = read<Storage>(address);
        address += step;
      }
      return true;
    });
  });
  return dropSpareBits(program, type, lanes);
}

void Body::store(Register lanes, const Cursor &cursor) {
  withStorageType(cursor.array.element, [&]<typename Storage>(Storage) {
    program.addStep([lanes, &cursor](size_t count) {
      char *address =
          cursor.array.buffer->getMutableData().data() + cursor.position;
      int64_t step = cursor.step;
      for (Storage value : ArrayRef(lanes, count)) {
        std::memcpy(address, &value, sizeof(value));
        address += step;
      }
      return true;
    });
  });
}

Register Body::getIndex(size_t loop) {
  if (loop >= loops.size())
    return nullptr;
  Cursor &cursor =
      addCursor({.shape = loops, .strides = Extents(loops.size())});
  cursor.array.strides[loop] = loops[loop] > 1;
  Lane *lanes = program.addRegister();
  program.addStep([lanes, &cursor](size_t count) {
    Lane first = cursor.position, step = cursor.step;
    for (size_t i = 0; i < count; ++i)
      lanes[i] = first + i * step;
    return true;
  });
  return lanes;
}

bool Body::bind(Value value, Register lanes) {
  return (registers[value] = lanes) != nullptr;
}

Register Body::find(Value value) {
  if (Register lanes = registers.lookup(value))
    return lanes;
  auto captured = operands.find(value);
  if (captured == operands.end() || !fitsInLane(value.getType()))
    return nullptr;
  Array scalar = captured->second;
  scalar.shape = loops;
  scalar.strides.assign(loops.size(), 0);
  return registers[value] = load(addCursor(scalar));
}

Register Body::extract(Value tensor, ArrayRef<Register> indices) {
  auto found = operands.find(tensor);
  if (found == operands.end())
    return nullptr;
  const Array &array = found->second;
  Register offsets = program.constant(array.offset);
  for (size_t dim : llvm::seq(indices.size())) {
    Lane extent = array.shape[dim], stride = array.strides[dim];
    program.require([=](Lane index) { return index < extent; }, indices[dim]);
    offsets =
        program.map([=](Lane sum, Lane index) { return sum + index * stride; },
                    offsets, indices[dim]);
  }
  Register lanes;
  withStorageType(array.element, [&]<typename Storage>(Storage) {
    lanes = program.map(
        [base = array.base](Lane at) { return read<Storage>(base + at); },
        offsets);
  });
  return dropSpareBits(program, array.element, lanes);
}

Register Body::select(Register condition, Register ifTrue, Register ifFalse) {
  if (!condition || !ifTrue || !ifFalse)
    return nullptr;
  return program.map([](Lane c, Lane a, Lane b) { return b ^ ((a ^ b) & -c); },
                     condition, ifTrue, ifFalse);
}

/// For an op with one result and no region.
Register Body::addPlain(Operation *op) {
  if (auto index = dyn_cast<linalg::IndexOp>(op))
    return getIndex(index.getDim());
  if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    if (auto number = dyn_cast<FloatAttr>(constant.getValue()))
      return program.constant(
          number.getValue().bitcastToAPInt().getZExtValue());
    auto number = dyn_cast<IntegerAttr>(constant.getValue());
    return number ? program.constant(number.getValue().getZExtValue())
                  : nullptr;
  }
  auto read = dyn_cast<tensor::ExtractOp>(op);
  SmallVector<Register> inputs;
  for (Value operand : op->getOperands().drop_front(read ? 1 : 0))
    if (!inputs.emplace_back(find(operand)))
      return nullptr;
  if (read)
    return extract(read.getTensor(), inputs);
  if (isa<arith::SelectOp>(op))
    return select(inputs[0], inputs[1], inputs[2]);
  if (isa<arith::BitcastOp>(op))
    return inputs[0];
  if (isa<FloatType>(op->getResult(0).getType()) ||
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<FloatType>))
    return addFloatOp(program, op, inputs);
  return addIntegerOp(program, op, inputs);
}

bool Body::add(Operation *op) {
  if (op->getNumResults() == 0 ||
      !llvm::all_of(op->getResultTypes(), fitsInLane))
    return false;
  auto branch = dyn_cast<scf::IfOp>(op);
  if (!branch)
    return op->getNumResults() == 1 && op->getNumRegions() == 0 &&
           bind(op->getResult(0), addPlain(op));
  // Both sides run, so a failure in either leaves the op for run time.
  if (!add(*branch.thenBlock()) || !add(*branch.elseBlock()))
    return false;
  Register condition = find(branch.getCondition());
  return llvm::all_of(branch.getResults(), [&](OpResult result) {
    unsigned number = result.getResultNumber();
    Register ifTrue = find(branch.thenYield().getOperand(number));
    Register ifFalse = find(branch.elseYield().getOperand(number));
    return bind(result, select(condition, ifTrue, ifFalse));
  });
}

bool Body::add(Block &block) {
  return llvm::all_of(block.without_terminator(),
                      [&](Operation &op) { return add(&op); });
}

} // namespace mlird::codegen
