//===- LocalFiles.cpp - Inputs, and paths in arguments --------------------===//

#include "client/cli/LocalFiles.h"

#include "proto/FileDescriptor.h"
#include "proto/Protocol.h"

#include <sys/stat.h>
#include <unistd.h>

using namespace mlird;
namespace fs = std::filesystem;

absl::StatusOr<InputFile> client::prepareInput(const std::string &path) {
  InputFile file = {.name = path};
  if (path == standardInputName) {
    MLIRD_ASSIGN_OR_RETURN(file.content, readAll(STDIN_FILENO));
    return file;
  }
  struct stat info;
  if (stat(path.c_str(), &info) != 0 || access(path.c_str(), R_OK) != 0)
    return systemError("cannot open '", path, "'");
  if (S_ISDIR(info.st_mode))
    return absl::InvalidArgumentError("'" + path + "' is a folder, not a file");
  if (S_ISREG(info.st_mode)) {
    file.path = path;
  } else {
    MLIRD_ASSIGN_OR_RETURN(file.content, readFile(path));
  }
  return file;
}

/// Whether a word can begin after, or end before, `text[position]`.
static bool isBoundary(std::string_view text, size_t position) {
  return position >= text.size() ||
         std::string_view("=,{}()\"' \t\n").find(text[position]) != text.npos;
}

bool client::containsWord(std::string_view text, std::string_view word) {
  for (size_t start = text.find(word); !word.empty() && start != text.npos;
       start = text.find(word, start + 1))
    if (isBoundary(text, start - 1) && isBoundary(text, start + word.size()))
      return true;
  return false;
}

std::string client::makePathsRelative(const std::string &text,
                                      const fs::path &baseDir) {
  if (baseDir.empty())
    return text;
  std::error_code ignored;
  std::string absolute =
      (fs::absolute(baseDir, ignored) / "").lexically_normal();
  fs::path way =
      fs::path(absolute).lexically_relative(fs::current_path(ignored));
  std::string relative = way == "." ? "" : way / "";
  std::string result;
  for (size_t i = 0; i < text.size();) {
    if (isBoundary(text, i - 1) &&
        text.compare(i, absolute.size(), absolute) == 0) {
      i += absolute.size();
      result += relative.empty() && isBoundary(text, i) ? "./" : relative;
    } else {
      result += text[i++];
    }
  }
  return result;
}

bool client::isWithin(const fs::path &path, const fs::path &folder) {
  fs::path relative =
      path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

std::filesystem::path client::resolvePath(const std::filesystem::path &path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(
      std::filesystem::absolute(path, ignored), ignored);
}
