//===- OwnPasses.cpp - What mlird adds to upstream ------------------------===//

#include "mlird/Worker.h"

#include "passes/Registration.h"
#include "passes/onnx/Import/Import.h"

void mlird::registerOwn(mlir::DialectRegistry &registry,
                        std::vector<Importer> &importers) {
  registerDialects(registry);
  registerPasses();
  importers.push_back({onnx::looksLikeModel, onnx::importModel});
}
