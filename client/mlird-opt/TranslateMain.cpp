//===- TranslateMain.cpp - mlird-translate --------------------------------===//

#include "client/mlird-opt/Driver.h"

int main(int argc, char **argv) {
  return mlird::client::runTool(mlird::v1::TOOL_TRANSLATE, argc, argv);
}
