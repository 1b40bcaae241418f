//===- InputReader.h - Making files and pipes ready to send -----*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_INPUTREADER_H
#define MLIRD_CLIENT_COMMON_INPUTREADER_H

#include "mlird/Client.h"
#include "support/FileDescriptor.h"

namespace mlird::client {

/// A pipe is read before the call begins: a retry cannot read it again, and a
/// server drops a call that stalls. A long one is kept in a file without a
/// name, so the reader must outlive the jobs that send it.
class InputReader {
public:
  InputReader(const Client &client, const ClientOptions &connection)
      : client(client), connection(connection) {}

  /// Prepares the file `path`, or standard input for "-", to be sent under that
  /// name. The error is OutOfRange for a pipe that passes the server's limit,
  /// and FailedPrecondition for a file that cannot be read.
  absl::StatusOr<InputFile> open(const std::string &path);

  /// The first failure to read a pipe. A job that asked for it would only say
  /// that there is no such file.
  const absl::Status &getPipeFailure() const { return pipeFailure; }

private:
  absl::StatusOr<InputFile> readPipe(int descriptor, const std::string &path);

  const Client &client;
  const ClientOptions &connection;
  std::vector<FileDescriptor> copies;
  absl::Status pipeFailure;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_INPUTREADER_H
