//===- main.cpp - mlird-worker --------------------------------------------===//

#include "mlird/Worker.h"

#ifdef MLIRD_HAS_PASSES
#include "passes/Registration.h"
#include "passes/onnx/Import/Import.h"
#endif

// Other projects' tests lean on these two. Upstream has no header for them.
namespace mlir::test {
void registerTestLowerToLLVM();
void registerTestTransformDialectEraseSchedulePass();
} // namespace mlir::test

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  std::vector<mlird::Importer> importers;
  mlird::registerUpstream(registry);
#ifdef MLIRD_HAS_UPSTREAM_TEST_PASSES
  mlir::test::registerTestLowerToLLVM();
  mlir::test::registerTestTransformDialectEraseSchedulePass();
#endif
#ifdef MLIRD_HAS_PASSES
  mlird::registerDialects(registry);
  mlird::registerPasses();
  importers.push_back({mlird::onnx::looksLikeModel, mlird::onnx::importModel});
#endif
  return mlird::workerMain(argc, argv, registry, importers);
}
