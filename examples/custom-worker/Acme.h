//===- Acme.h - Stands for a team's own code --------------------*- C++ -*-===//

#ifndef ACME_H
#define ACME_H

#include "mlir/IR/DialectRegistry.h"

namespace acme {

void registerDialectAndPasses(mlir::DialectRegistry &registry);
void registerTranslations();

} // namespace acme

#endif // ACME_H
