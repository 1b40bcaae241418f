//===- OutputFile.h - Outputs that appear whole or not at all ---*- C++ -*-===//

#ifndef MLIRD_CLIENT_COMMON_OUTPUTFILE_H
#define MLIRD_CLIENT_COMMON_OUTPUTFILE_H

#include "support/FileDescriptor.h"

namespace mlird::client {

/// Whether `path` is "-", a descriptor, a device or a pipe, which is written to
/// and not replaced.
bool isStream(const std::string &path);

/// A library is written as a linker does: it is a new, executable file, since a
/// running program may have the old one mapped.
enum class FileKind { Data, Library };

/// Replaces the file by a rename, or in place where a rename would be refused
/// or change its owner. "-" is standard output. On failure, errno says why.
absl::Status writeOutput(const std::string &path, std::string_view content,
                         FileKind kind = FileKind::Data);

/// Opens a file without a name, to receive a large output as it arrives. If the
/// program ends first, nothing is left of it. Gives none where `path` is not to
/// be replaced or its file system has no such files.
FileDescriptor openDraft(const std::string &path,
                         FileKind kind = FileKind::Data);

/// Makes the draft the file `path`.
absl::Status publishDraft(const FileDescriptor &draft, const std::string &path,
                          FileKind kind = FileKind::Data);

/// After a failure: if `path` is a FIFO, ends its reader's wait.
void releaseReader(const std::string &path);

} // namespace mlird::client

#endif // MLIRD_CLIENT_COMMON_OUTPUTFILE_H
