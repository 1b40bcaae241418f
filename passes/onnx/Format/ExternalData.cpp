//===- ExternalData.cpp - The files beside a model ------------------------===//

#include "passes/onnx/Format/ExternalData.h"

#include "support/DiagnosticCode.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"

using namespace mlir;
namespace path = llvm::sys::path;

namespace mlird::onnx::importer {

/// `location` with forward slashes and no dots, if it is inside the folder.
static std::optional<std::string> normalize(StringRef location) {
  if (location.contains('\0') ||
      path::has_root_path(location, path::Style::windows))
    return std::nullopt;
  SmallString<64> inside(
      path::convert_to_slash(location, path::Style::windows));
  path::remove_dots(inside, /*remove_dot_dot=*/true, path::Style::posix);
  if (inside.empty() || *path::begin(inside, path::Style::posix) == "..")
    return std::nullopt;
  return inside.str().str();
}

/// Hashes each file once at most, and reports it once. `paths` names the file
/// of each use.
static bool verifyChecksums(ArrayRef<ExternalUse> uses,
                            ArrayRef<std::string> paths,
                            const ExternalFiles &files, Location loc) {
  // A digest is empty once its file has been reported.
  llvm::StringMap<std::string> digests;
  bool allMatch = true;
  for (auto [use, inside] : llvm::zip_equal(uses, paths)) {
    if (use.checksum.empty())
      continue;
    auto [entry, isNew] = digests.try_emplace(inside);
    std::string &digest = entry->second;
    StringRef contents = files.lookup(use.location);
    // llvm::SHA1 counts bytes in 32 bits.
    if (isNew && contents.size() > UINT32_MAX)
      emitWarning(loc) << "the checksum of external data '" << use.location
                       << "' is not verified, since it has 4 GiB or more; "
                          "compare it with what sha1sum prints";
    else if (isNew)
      digest =
          llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(contents)),
                      /*LowerCase=*/true);
    if (digest.empty() || use.checksum.equals_insensitive(digest))
      continue;
    emitError(loc) << ErrorCode::OnnxExternalData << "tensor '" << use.tensor
                   << "': external data '" << use.location
                   << "' has the SHA-1 checksum " << digest
                   << ", but the model expects " << use.checksum
                   << "; use the file that was saved with this model";
    digest.clear();
    allMatch = false;
  }
  return allMatch;
}

std::optional<ExternalFiles> readExternalFiles(ArrayRef<ExternalUse> uses,
                                               FileReader readFile,
                                               Location loc) {
  std::vector<std::string> paths;
  for (const ExternalUse &use : uses) {
    std::optional<std::string> inside = normalize(use.location);
    if (!inside) {
      emitError(loc) << ErrorCode::OnnxExternalData << "tensor '" << use.tensor
                     << "': external data '" << use.location
                     << "' is not a file inside the model's folder";
      return std::nullopt;
    }
    paths.push_back(std::move(*inside));
  }

  ExternalFiles files;
  llvm::StringMap<std::optional<StringRef>> answers;
  bool isComplete = true;
  for (auto [use, inside] : llvm::zip_equal(uses, paths)) {
    auto [answer, isNew] = answers.try_emplace(inside);
    if (isNew)
      answer->second = readFile(inside);
    if (answer->second) {
      files[use.location] = *answer->second;
    } else if (isNew) {
      isComplete = false;
      emitError(loc) << ErrorCode::OnnxExternalData << "tensor '" << use.tensor
                     << "': external data '" << use.location
                     << "' is missing from the model's folder";
    }
  }
  if (!isComplete || !verifyChecksums(uses, paths, files, loc))
    return std::nullopt;
  return files;
}

} // namespace mlird::onnx::importer
