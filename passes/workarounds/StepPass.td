//===- StepPass.td - A step of lower-to-llvm ---------------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

// Each step loads all the dialects that the lowering makes ops of. Folders and
// upstream's patterns make more than a step's own code shows, and a pipeline
// that starts in the middle then has the same dialects as the whole.
class StepPass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = [
    "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::cf::ControlFlowDialect",
    "::mlir::complex::ComplexDialect",
    "::mlir::func::FuncDialect",
    "::mlir::linalg::LinalgDialect",
    "::mlir::LLVM::LLVMDialect",
    "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect",
    "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"
  ];
}
