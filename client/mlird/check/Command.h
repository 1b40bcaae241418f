//===- Command.h - A check as a line for the shell --------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_CHECK_COMMAND_H
#define MLIRD_CLIENT_MLIRD_CHECK_COMMAND_H

#include "client/mlird/arguments/Arguments.h"

namespace mlird::client {

/// Builds `mlird check FILE ...`, with each word quoted.
class CheckCommandLine {
public:
  explicit CheckCommandLine(const std::string &file);

  /// Adds nothing for an empty value.
  void add(const std::string &flag, const std::string &value);
  /// The flags that say what is called.
  void addInputs(const Arguments &arguments);
  /// Those that say how it is lowered, run and compared, and the settings
  /// except for a token.
  void addConditions(const Arguments &arguments);

  const std::string &getText() const { return text; }

private:
  std::string text;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_CHECK_COMMAND_H
