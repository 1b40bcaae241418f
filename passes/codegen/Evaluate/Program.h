//===- Program.h - Scalar ops on many points at once ------------*- C++ -*-===//

#ifndef MLIRD_PASSES_CODEGEN_EVALUATE_PROGRAM_H
#define MLIRD_PASSES_CODEGEN_EVALUATE_PROGRAM_H

#include "mlir/IR/Operation.h"

#include <functional>

namespace mlird::codegen {

/// The bits of a number, with zeros above them.
using Lane = uint64_t;
/// Has a lane for each point of a run. Null stands for a value that is unknown.
using Register = const Lane *;

/// A list of steps. Each is a loop over the lanes, so interpreting costs little
/// for each point.
class Program {
public:
  static constexpr size_t maxLanes = 128;
  /// Takes the number of lanes. It fails if a lane has no defined result.
  using Step = std::function<bool(size_t)>;

  Lane *addRegister() {
    return registers.emplace_back(new Lane[maxLanes]).get();
  }
  void addStep(Step step) { steps.push_back(std::move(step)); }
  /// For a step that takes as long as `count` more simple ones.
  void addCost(int64_t count) { extraCost += count; }
  int64_t getCost() const { return std::ssize(steps) + extraCost; }

  Register constant(Lane value) {
    Lane *result = addRegister();
    std::fill_n(result, maxLanes, value);
    return result;
  }

  template <typename Function, typename... Registers>
  Register map(Function function, Registers... operands) {
    Lane *result = addRegister();
    addStep([=](size_t count) {
      // With copies of its own, the compiler knows that no store changes them.
      [](Function apply, size_t count, Lane *__restrict to, auto... from) {
        for (size_t i = 0; i < count; ++i)
          to[i] = apply(from[i]...);
      }(function, count, result, operands...);
      return true;
    });
    return result;
  }

  /// Later steps run only if `holds` is true of every lane.
  template <typename Function, typename... Registers>
  void require(Function holds, Registers... operands) {
    addStep([=](size_t count) {
      Lane failures = 0;
      for (size_t i = 0; i < count; ++i)
        failures |= !holds(operands[i]...);
      return failures == 0;
    });
  }

  bool run(size_t count) const {
    return llvm::all_of(steps, [&](const Step &step) { return step(count); });
  }

private:
  std::vector<std::unique_ptr<Lane[]>> registers;
  std::vector<Step> steps;
  int64_t extraCost = 0;
};

/// Each adds the steps of an op of arith or math, whose operands and result fit
/// in a lane. It gives null for an op that it does not know.
Register addIntegerOp(Program &program, mlir::Operation *op,
                      llvm::ArrayRef<Register> operands);
Register addFloatOp(Program &program, mlir::Operation *op,
                    llvm::ArrayRef<Register> operands);

/// An integer type, as a lane holds it.
struct LaneWidth {
  explicit LaneWidth(mlir::Type type)
      : bits(type.isIndex() ? 64 : type.getIntOrFloatBitWidth()) {}

  Lane wrap(Lane value) const { return value & (~Lane(0) >> (64 - bits)); }
  Lane getSignBit() const { return Lane(1) << (bits - 1); }
  int64_t toSigned(Lane value) const {
    return int64_t((value ^ getSignBit()) - getSignBit());
  }

  unsigned bits;
};

} // namespace mlird::codegen

#endif // MLIRD_PASSES_CODEGEN_EVALUATE_PROGRAM_H
