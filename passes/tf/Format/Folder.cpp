//===- Folder.cpp - The files of a SavedModel -----------------------------===//

#include "passes/tf/Format/Folder.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace mlird::tf::importer {

Folder::Folder(MLIRContext *context, StringRef graphFile, FileReader readFile)
    : context(context), graphFile(graphFile), readFile(readFile) {}

Location Folder::locate(StringRef path) const {
  SmallString<128> name = graphFile;
  if (!path.empty()) {
    llvm::sys::path::remove_filename(name);
    llvm::sys::path::append(name, path);
  }
  return FileLineColLoc::get(context, name, /*line=*/0, /*column=*/0);
}

LogicalResult Folder::checkIsThere(StringRef path,
                                   std::optional<StringRef> content) const {
  if (!content)
    return emitError(path)
           << "this file of the SavedModel's variables is missing, or "
              "is a link that leaves the folder; copy the whole "
              "folder, and name it by its path";
  if (content->starts_with("version https://git-lfs"))
    return emitError(path) << "this is a Git LFS pointer; fetch the file with "
                              "'git lfs pull'";
  return success();
}

} // namespace mlird::tf::importer
