//===- FrontEndTest.cpp - What the layer offers a front end ---------------===//
//
// The ONNX tests cover the builders. This covers the conventions that ONNX has
// no use for, with a front end of its own.
//
//===----------------------------------------------------------------------===//

#include "passes/lowering/Builders/LoopNest.h"
#include "passes/lowering/Builders/Reduction.h"
#include "passes/lowering/Builders/Shapes.h"
#include "passes/lowering/Driver/Node.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlird::lowering;

static Tensors lowerStorageMax(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  Tensor bytes = x.reinterpret(b.getIntegerType(8, /*isSigned=*/false));
  Axes axes = Axes::of(b, x.getRank(), Dim(0), /*keepDims=*/false);
  return {
      reduce(b, Reduction::Max, bytes, axes).reinterpret(x.getElementType())};
}

/// The region combines two tensors of rank 0, as in StableHLO.
static Tensors lowerFold(Emitter &b, Node &node) {
  Tensor x = node.input(0);
  auto combine = [&](ArrayRef<Scalar> state, ArrayRef<Scalar> elements,
                     ArrayRef<Dim>) -> Scalars {
    Tensors operands = {fill(b, {}, state[0]), fill(b, {}, elements[0])};
    return {toScalar(
        b, node.lowerRegion(node.getOp()->getRegion(0), operands, 1)[0])};
  };
  return reduce(b, x, Axes::of(b, x.getRank(), Dim(0), /*keepDims=*/false),
                b.scalar(node.getFloat("initial"), x.getElementType()),
                combine);
}

namespace {

struct ToyFrontEnd : FrontEnd {
  ToyFrontEnd() {
    addOperators({
        {"toy.add", binary(operator+)},
        {"toy.call",
         [](Emitter &, Node &node) {
           return node.call("callee", node.inputs(), 1);
         }},
        {"toy.fold", lowerFold},
        {"toy.storage_max", lowerStorageMax},
        {"toy.transpose",
         [](Emitter &b, Node &node) -> Tensors {
           return {transpose(b, node.input(0),
                             toConstants(b, node.input(1), "order"))};
         }},
        // Unregistered ops are not known to be terminators, so it needs a row.
        {"toy.yield", [](Emitter &, Node &) { return Tensors(); }},
    });
  }

  bool ownsDialect(StringRef dialect) const override {
    return dialect == "toy";
  }

  SmallVector<StringRef> getEntryNames(Operation *function) const override {
    if (auto names = function->getAttrOfType<ArrayAttr>("toy.names"))
      return llvm::to_vector(names.getAsValueRange<StringAttr>());
    return FrontEnd::getEntryNames(function);
  }
};

class FrontEndTest : public testing::Test {
protected:
  /// Lowers `text` into `output`, or checks that a failure leaves it alone.
  void lower(StringRef text) {
    DialectRegistry registry;
    registerOutputDialects(registry);
    registry.insert<quant::QuantDialect>();
    MLIRContext context(registry, MLIRContext::Threading::DISABLED);
    context.loadAllAvailableDialects();
    context.allowUnregisteredDialects();
    ScopedDiagnosticHandler handler(
        &context, [&](Diagnostic &diagnostic) { output += diagnostic.str(); });
    OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(text, &context);
    ASSERT_TRUE(module) << output;
    std::string before = llvm::formatv("{0}", *module->getOperation());
    bool lowered = succeeded(lowerModule(*module, ToyFrontEnd()));
    EXPECT_TRUE(succeeded(verify(*module))) << output;
    std::string after = llvm::formatv("{0}", *module->getOperation());
    if (lowered)
      output = after;
    else
      EXPECT_EQ(after, before);
  }

  bool has(StringRef text) const { return StringRef(output).contains(text); }

  std::string output;
};

} // namespace

TEST_F(FrontEndTest, DeclaredShapesSharpenInferredOnes) {
  lower(R"(func.func @main(%x: tensor<?xf32>) -> tensor<4xf32> {
    %0 = "toy.add"(%x, %x) : (tensor<?xf32>, tensor<?xf32>) -> tensor<4xf32>
    return %0 : tensor<4xf32>
  })");
  EXPECT_TRUE(has("@main(%arg0: tensor<?xf32>) -> tensor<4xf32>")) << output;
  EXPECT_TRUE(has("cf.assert")) << output;
}

TEST_F(FrontEndTest, WrongDeclaredShapeIsAnError) {
  lower(R"(func.func @main(%x: tensor<3xf32>) {
    %0 = "toy.add"(%x, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<4xf32>
    return
  })");
  EXPECT_EQ(output, "'toy.add': a value is declared as tensor<4xf32>, but its "
                    "shape is [3]");
}

TEST_F(FrontEndTest, EachExportedNameIsAnEntryPoint) {
  lower(R"(func.func @f() attributes {toy.names = ["one", "two"]} { return })");
  EXPECT_TRUE(has("func.func @one() {") && has("func.func @two() {")) << output;
  EXPECT_FALSE(has("@f")) << output;
}

TEST_F(FrontEndTest, ConstantsReachACalleeNamedByAProperty) {
  lower(R"(func.func @main(%x: tensor<2x3xf32>) -> tensor<*xf32> {
    %order = arith.constant dense<[1, 0]> : tensor<2xi32>
    %0 = "toy.call"(%x, %order) <{callee = @f}>
        : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<*xf32>
    return %0 : tensor<*xf32>
  }
  func.func private @f(%x: tensor<*xf32>, %y: tensor<*xi32>) -> tensor<*xf32> {
    %0 = "toy.transpose"(%x, %y)
        : (tensor<*xf32>, tensor<*xi32>) -> tensor<*xf32>
    return %0 : tensor<*xf32>
  })");
  EXPECT_TRUE(has("@main(%arg0: tensor<2x3xf32>) -> tensor<3x2xf32>"))
      << output;
}

TEST_F(FrontEndTest, OperandThatMustBeConstantIsNamed) {
  lower(R"(func.func @main(%x: tensor<3xf32>, %y: tensor<1xi32>) {
    %0 = "toy.transpose"(%x, %y)
        : (tensor<3xf32>, tensor<1xi32>) -> tensor<*xf32>
    return
  })");
  EXPECT_EQ(output, "'toy.transpose': 'order' must be known at compile time");
}

TEST_F(FrontEndTest, QuantizedValuesBecomeTheirStorage) {
  lower(R"(!q = !quant.uniform<u8:f32, 0.5:128>
  func.func @main(%x: tensor<9x!q>) -> tensor<!q> {
    %0 = "toy.storage_max"(%x) : (tensor<9x!q>) -> tensor<!q>
    return %0 : tensor<!q>
  })");
  EXPECT_TRUE(has("@main(%arg0: tensor<9xi8> {mlird.quantization")) << output;
  EXPECT_TRUE(has("-> (tensor<i8> {mlird.quantization")) << output;
  EXPECT_TRUE(has("arith.maxui")) << output;
}

TEST_F(FrontEndTest, RegionOverRankZeroTensorsBecomesScalarCode) {
  lower(R"(func.func @main(%x: tensor<9xf32>) -> tensor<f32> {
    %0 = "toy.fold"(%x) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %1 = "toy.add"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "toy.yield"(%1) : (tensor<f32>) -> ()
    }) {initial = 1.5} : (tensor<9xf32>) -> tensor<f32>
    return %0 : tensor<f32>
  })");
  EXPECT_TRUE(has("dense<1.500000e+00>") && has("arith.addf %out, %in"))
      << output;
  EXPECT_FALSE(has("tensor.")) << output;
}
