//===- Arguments.h - mlird's command line -----------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_ARGUMENTS_ARGUMENTS_H
#define MLIRD_CLIENT_MLIRD_ARGUMENTS_ARGUMENTS_H

#include "client/lib/Settings.h"

#include <variant>

namespace mlird::client {

struct Arguments {
  enum class Command {
    Compile,
    Inspect,
    Run,
    Check,
    Reduce,
    Status,
    Passes,
    Explain,
    Stop,
    Trust
  };

  Command command;
  SettingValues settings;
  bool json = false;

  // For compile.
  std::vector<std::string> files;
  std::string pipeline, script, output, outputFolder;
  std::string traceFolder, reproducer, depfile;
  v1::CompileOptions options;
  /// Zero for as many as keep the server full.
  unsigned jobs = 0;
  /// Whether diagnostics are also written as GitHub's workflow commands.
  bool annotates = false;

  // For reduce, which takes some of the above too.
  std::string match;
  /// Whether the failure to keep is that a pass changes the values.
  bool keepsDifference = false;

  // For run, which does so too.
  std::string entry;
  std::vector<std::string> inputs;
  bool benchmarks = false;
  unsigned threads = 1;

  /// For check and for reduce --check, with most of those of run.
  struct Values {
    std::vector<std::string> expected;
    std::string callsFile;
    uint64_t seed = 0;
    bool drawsNonFinite = false;
    std::optional<double> relativeTolerance;
    double absoluteTolerance = 0;
    double timeLimit = 60;
    uint64_t memoryLimit = uint64_t(4) << 30;
    /// As the user wrote it.
    std::string targetCpu;
  };
  Values values;

  // For passes and explain.
  std::string word;

  // For trust.
  std::string folder = ".";
};

/// Gives the arguments, or the status to exit with after --help or a mistake.
std::variant<Arguments, int> parseArguments(int argc, char **argv);

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_ARGUMENTS_ARGUMENTS_H
