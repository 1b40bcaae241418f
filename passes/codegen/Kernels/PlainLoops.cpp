//===- PlainLoops.cpp - Blocked sums with any body ------------------------===//

// The loops keep their order, for LLVM to vectorize the last if it can. A sum
// of each column becomes:
//
//   for k0 step 128:
//     for k in k0 : k0 + 128:
//       for j: out[j] += exp(x[k, j])
//     for j: total[j] += extf(out[j]); out[j] = -0.0

#include "passes/codegen/Kernels/BlockedSums.h"
#include "passes/codegen/Kernels/Kernels.h"

using namespace mlir;

namespace mlird::codegen {

void emitPlainLoops(NestBuilder &b) {
  const Nest &nest = b.nest;
  Loops loops = nest.getLoops();
  llvm::sort(loops);
  size_t outer = llvm::find(loops, nest.reduction.front()) - loops.begin();

  BlockedSums sums = BlockedSums::withoutBlocks(b);
  sums.forGroups(ArrayRef(loops).take_front(outer), [&] {
    b.forAll(ArrayRef(loops).drop_front(outer), [&] {
      IRMapping arguments;
      for (const Access &access :
           llvm::concat<const Access>(nest.inputs, nest.outputs))
        arguments.map(access.argument, b.load(access, Lanes()));
      Values results = b.emitBody(arguments, Lanes());
      for (auto [result, output] : llvm::zip_equal(results, nest.outputs))
        b.store(result, output, Lanes());
    });
  });
}

} // namespace mlird::codegen
