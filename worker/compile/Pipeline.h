//===- Pipeline.h - Reading a request's pipeline ----------------*- C++ -*-===//

#ifndef MLIRD_WORKER_COMPILE_PIPELINE_H
#define MLIRD_WORKER_COMPILE_PIPELINE_H

#include "mlird/v1/status.pb.h"

#include "mlir/Pass/PassManager.h"

namespace mlird {

/// What diagnostics call the pipeline's text.
constexpr llvm::StringLiteral pipelineSourceName = "<pipeline>";

/// Adds the passes in `text` to a `manager` for modules. A mistake gives
/// an error at its place in the text, with the nearest name in `catalogue`.
mlir::LogicalResult buildPipeline(llvm::StringRef text,
                                  const v1::ListPassesResponse &catalogue,
                                  mlir::PassManager &manager);

/// MLIR takes `fun.func(cse)` and runs nothing. Call this once the input has
/// loaded its dialects.
mlir::LogicalResult checkPipelineAnchors(llvm::StringRef text,
                                         mlir::MLIRContext *context);

/// Gives each pass in a pipeline's text its own copy of its nesting:
///   a,func.func(b,c)  ->  a   func.func(b)   func.func(c)
/// `any(b,c)` stays whole, since it runs only on ops that both passes accept.
std::vector<std::string> splitPipeline(llvm::StringRef text);

/// Writes out the nesting that `buildPipeline` gives one of those:
///   affine-loop-tile  ->  func.func(affine-loop-tile)
std::string nestForModule(llvm::StringRef element, mlir::MLIRContext *context);

/// Returns the pipeline as mlir-opt takes it, with its outer anchor. With a
/// `context`, passes at the top are also nested, as by `nestForModule`:
///   a,b  ->  builtin.module(a,b)
std::string anchorPipeline(llvm::StringRef text,
                           mlir::MLIRContext *context = nullptr);

/// Leaves out the outer anchor, unless a nested module could be taken for it.
llvm::StringRef shortenPipeline(llvm::StringRef text);

/// Returns the names of the passes, without their nestings and options:
///   func.func(a{x=1}),any(b,c)  ->  a,b,c
std::string namePasses(llvm::StringRef text);

} // namespace mlird

#endif // MLIRD_WORKER_COMPILE_PIPELINE_H
