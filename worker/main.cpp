//===- main.cpp - mlird-worker --------------------------------------------===//

#include "mlird/Worker.h"

// Other projects' tests lean on these two. Upstream has no header for them.
namespace mlir::test {
void registerTestLowerToLLVM();
void registerTestTransformDialectEraseSchedulePass();
} // namespace mlir::test

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  std::vector<mlird::Importer> importers;
  std::vector<mlird::Exporter> exporters;
  mlird::registerUpstream(registry);
#ifdef MLIRD_HAS_UPSTREAM_TEST_PASSES
  mlir::test::registerTestLowerToLLVM();
  mlir::test::registerTestTransformDialectEraseSchedulePass();
#endif
#ifdef MLIRD_HAS_PASSES
  mlird::registerOwn(registry, importers);
  exporters = mlird::getOwnExporters();
#endif
  return mlird::workerMain(argc, argv, registry, importers, exporters);
}
