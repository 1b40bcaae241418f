//===- OptMain.cpp - mlird-opt --------------------------------------------===//

#include "client/mlird-opt/Driver.h"

int main(int argc, char **argv) {
  return mlird::client::runTool(mlird::v1::TOOL_OPT, argc, argv);
}
