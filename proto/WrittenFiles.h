//===- WrittenFiles.h - The list of a job's files ---------------*- C++ -*-===//

#ifndef MLIRD_PROTO_WRITTENFILES_H
#define MLIRD_PROTO_WRITTENFILES_H

namespace mlird {

/// A file in a job's folder that lets the server find what the job wrote,
/// should the job die. For each file it holds the path in the folder and the
/// client's name for it, each ended by a zero byte.
constexpr char writtenFilesList[] = "written";

} // namespace mlird

#endif // MLIRD_PROTO_WRITTENFILES_H
