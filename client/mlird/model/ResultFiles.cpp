//===- ResultFiles.cpp - Tensors as files in a folder ---------------------===//

#include "client/mlird/model/ResultFiles.h"

#include "client/common/OutputFile.h"
#include "client/mlird/tensors/Npy.h"

#include "absl/strings/ascii.h"

#include <filesystem>
#include <set>

using namespace mlird;
using namespace mlird::client;
namespace fs = std::filesystem;

static std::string toFileStem(std::string name) {
  // With a number and the extension, it stays below 255 bytes. A character of
  // UTF-8 is not cut in two.
  size_t size = std::min<size_t>(name.size(), 240);
  while (size > 0 && (name[size] & 0xC0) == 0x80)
    --size;
  name.resize(size);
  for (char &c : name)
    if (c == '/' || absl::ascii_iscntrl(c))
      c = '_';
  // The file would be hidden.
  if (name.starts_with('.'))
    name[0] = '_';
  return name;
}

std::vector<std::string>
client::nameResultFiles(const std::vector<Port> &results,
                        const std::string &folder) {
  std::vector<std::string> paths(results.size());
  std::set<std::string> taken;
  for (bool isUnchanged : {true, false}) {
    for (size_t i = 0; i < results.size(); ++i) {
      std::string stem = toFileStem(results[i].name), name = stem;
      if (isUnchanged != (stem == results[i].name))
        continue;
      for (int number = 2; !taken.insert(name).second; ++number)
        name = absl::StrCat(stem, "_", number);
      paths[i] = fs::path(folder) / (name + ".npy");
    }
  }
  return paths;
}

absl::Status client::writeResultFile(const std::string &path,
                                     const Tensor &tensor) {
  fs::path folder = fs::path(path).parent_path();
  std::error_code error;
  if (fs::create_directories(folder, error); error)
    return absl::UnknownError("cannot create the folder '" + folder.string() +
                              "': " + error.message());
  std::string content = formatNpy(tensor);
  FileDescriptor draft = openDraft(path);
  if (!draft)
    return writeOutput(path, content);
  if (!writeAll(draft.get(), content).ok())
    return systemError("cannot write '", path, "'");
  return publishDraft(draft, path);
}
