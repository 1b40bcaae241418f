//===- LocalFiles.cpp - Paths, and paths in arguments ---------------------===//

#include "client/common/LocalFiles.h"

#include "absl/strings/numbers.h"

#include <fcntl.h>
#include <unistd.h>

using namespace mlird;
namespace fs = std::filesystem;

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

bool client::isDescriptorLink(const fs::path &path) {
  int number;
  return absl::SimpleAtoi(path.filename().string(), &number) &&
         (path.parent_path() == "/dev/fd" ||
          isWithin(resolvePath(path.parent_path() / "."), "/proc"));
}

fs::path client::followLinks(fs::path path) {
  // Linux gives up there too.
  constexpr int maxLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < maxLinks && fs::is_symlink(path, ignored) &&
                      !isDescriptorLink(path);
       ++links)
    path = path.parent_path() / fs::read_symlink(path, ignored);
  return path;
}

std::optional<int> client::findDescriptor(const fs::path &path) {
  // These work without /dev and /proc.
  if (path == "/dev/stdout")
    return STDOUT_FILENO;
  if (path == "/dev/stderr")
    return STDERR_FILENO;
  fs::path link = followLinks(path), folder = link.parent_path();
  int number;
  if (!isDescriptorLink(link) ||
      !absl::SimpleAtoi(link.filename().string(), &number) ||
      (folder != "/dev/fd" &&
       resolvePath(folder) != resolvePath("/proc/self/fd")))
    return std::nullopt;
  // All that the process opens itself is closed on exec.
  return fcntl(number, F_GETFD) == 0 ? number : -1;
}
