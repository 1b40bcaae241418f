//===- main.cpp - A worker with a team's own dialect ----------------------===//

#include "Acme.h"
#include "mlird/Worker.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlird::registerUpstream(registry);
  acme::registerDialectAndPasses(registry);
  acme::registerTranslations();
  return mlird::workerMain(argc, argv, registry);
}
