//===- ExternalData.cpp - The files beside a model ------------------------===//

#include "passes/onnx/Import/ExternalData.h"

#include "passes/ErrorCode.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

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

std::optional<ExternalFiles> readExternalFiles(ArrayRef<ExternalUse> uses,
                                               FileReader readFile,
                                               Location loc) {
  std::vector<std::string> paths;
  for (const ExternalUse &use : uses) {
    std::optional<std::string> inside = normalize(use.location);
    if (!inside) {
      emitError(loc) << ErrorCode{"onnx-external-data"} << "tensor '"
                     << use.tensor << "': external data '" << use.location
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
      emitError(loc) << ErrorCode{"onnx-external-data"} << "tensor '"
                     << use.tensor << "': external data '" << use.location
                     << "' is missing from the model's folder";
    }
  }
  if (!isComplete)
    return std::nullopt;
  return files;
}

} // namespace mlird::onnx::importer
