//===- Depfile.h - The files that a compile read, for make ------*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_COMPILE_DEPFILE_H
#define MLIRD_CLIENT_MLIRD_COMPILE_DEPFILE_H

#include "client/common/ReadFiles.h"
#include "client/mlird/arguments/Arguments.h"

namespace mlird::client {

/// What --depfile writes: a Makefile rule that make, Ninja and CMake all read.
/// It belongs to the one job of its command, so it has no lock.
class Depfile {
public:
  /// Refuses what no rule can describe, before anything is compiled. `input` is
  /// the main file, and `output` is empty for standard output.
  static absl::StatusOr<Depfile> plan(const Arguments &arguments,
                                      const Configuration &configuration,
                                      const ReadFiles &readFiles,
                                      const std::string &input,
                                      const std::string &output);

  /// Notes the `files` that were sent when the job asked for `name`.
  void addRequested(const std::string &name,
                    const std::vector<InputFile> &files);

  /// Call it before the output is written. Were it to fail afterwards, the
  /// output would seem up to date with an old list.
  absl::Status write(const ReadFiles &readFiles) const;

private:
  Depfile(const Arguments &arguments, std::string input, std::string output)
      : path(arguments.depfile), pipeline(arguments.pipeline),
        input(std::move(input)), output(std::move(output)) {}

  void add(const std::string &dependency);
  absl::StatusOr<std::string> format() const;

  std::string path, pipeline, input, output;
  std::vector<std::string> dependencies;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_COMPILE_DEPFILE_H
