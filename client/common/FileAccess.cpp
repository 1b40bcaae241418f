//===- FileAccess.cpp - Which files a server may ask for ------------------===//

#include "client/common/FileAccess.h"

#include "client/common/LocalFiles.h"
#include "client/common/OutputFile.h"
#include "client/common/SavedModelFolder.h"
#include "proto/Protocol.h"
#include "support/Bytes.h"

#include "absl/strings/ascii.h"

#include <fcntl.h>

using namespace mlird;
using namespace mlird::client;
namespace fs = std::filesystem;

static constexpr std::string_view outputFolderFlag = "mlir-print-ir-tree-dir";

/// The flags of mlir-opt whose value is a file that it writes.
static constexpr std::string_view outputFlags[] = {
    "info-output-file",         "log-actions-to",
    "mlir-generate-reproducer", "mlir-pass-pipeline-crash-reproducer",
    "profile-actions-to",       "remarks-output-file"};

/// Gives "a" for "--a=b" or "-a", and nothing for what is not a flag.
static std::string_view getFlag(std::string_view argument) {
  size_t start = argument.find_first_not_of('-');
  if (start == 0 || start == argument.npos)
    return {};
  return argument.substr(start, argument.find('=') - start);
}

bool FileAccess::isOutputFlag(std::string_view argument) {
  std::string_view flag = getFlag(argument);
  return argument.find('=') == argument.npos &&
         (flag == outputFolderFlag || flag == spirvPrefixFlag ||
          std::ranges::count(outputFlags, flag));
}

/// The value of a pass option that `text` starts with.
static std::string_view takeValue(std::string_view text) {
  if (text.starts_with('{'))
    return text.substr(1, text.find('}') - 1);
  if (text.starts_with('"') || text.starts_with('\''))
    return text.substr(1, text.find(text[0], 1) - 1);
  return text.substr(0, text.find_first_of(" }"));
}

/// The items of the value that `text` starts with, as in `a,"b c"` or `{a,b}`.
static std::vector<std::string> takeItems(std::string_view text) {
  std::vector<std::string> items(1);
  char quote = 0;
  int depth = 0;
  for (char c : text) {
    if (quote ? c == quote : c == '"' || c == '\'')
      quote = quote ? 0 : c;
    else if (quote || !(c == ',' || c == '{' || c == '}' ||
                        (depth == 0 && absl::ascii_isspace(c))))
      items.back() += c;
    else if (c == ',')
      items.emplace_back();
    else if (c == '{')
      ++depth;
    else if (depth-- == 0)
      break;
  }
  for (std::string &item : items)
    absl::StripAsciiWhitespace(&item);
  return items;
}

/// Gives `name`, and the .mlir files in it if it is a folder.
static std::vector<std::string> expand(const std::string &name) {
  std::vector<std::string> paths = {name};
  std::error_code error;
  for (fs::directory_iterator entry(name, error), end; entry != end;
       entry.increment(error))
    if (entry->path().extension() == ".mlir")
      paths.push_back(entry->path());
  // The order is part of the cache's key.
  std::ranges::sort(paths);
  return paths;
}

/// "snapshot-op-locations{filename=FILE}" writes a file. Any other value, or
/// item in a list of them, may be one to read.
void FileAccess::takeOptions(std::string_view text) {
  size_t snapshots = text.find("snapshot-op-locations");
  for (size_t start = 0; (start = text.find('=', start)) != text.npos;) {
    bool isSnapshot =
        snapshots < start && text.substr(0, start).ends_with("filename");
    std::string_view rest = text.substr(++start);
    if (isSnapshot) {
      outputFiles.emplace_back(takeValue(rest));
      continue;
    }
    for (const std::string &item : takeItems(rest))
      for (const std::string &path : expand(item))
        if (path != standardInputName)
          readFiles.add(path, ReadFiles::Role::Named);
  }
}

FileAccess::FileAccess(std::vector<std::string> given, ReadFiles &readFiles)
    : arguments(std::move(given)), readFiles(readFiles) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    std::string_view argument = arguments[i], flag = getFlag(argument), value;
    if (size_t equals = argument.find('='); equals != argument.npos)
      value = argument.substr(equals + 1);
    else if (i + 1 < arguments.size())
      value = arguments[i + 1];

    if (flag == outputFolderFlag && !value.empty())
      outputFolders.emplace_back(value);
    else if (flag == spirvPrefixFlag && !value.empty())
      outputPrefixes.emplace_back(value);
    else if (flag == "remark-format")
      outputFiles.emplace_back("mlir-remarks." + std::string(value));
    else if (std::ranges::count(outputFlags, flag))
      outputFiles.emplace_back(value);
    else
      takeOptions(argument);
  }
}

/// Gives no bytes if the file cannot be read.
static Bytes mapFile(const std::string &path) {
  absl::StatusOr<FileDescriptor> file = openFile(path, O_RDONLY);
  return file.ok() ? Bytes::map(file->get()).value_or(Bytes()) : Bytes();
}

/// What follows the first `word` in `bytes`.
static std::optional<std::string_view> findAfter(std::string_view bytes,
                                                 std::string_view word) {
  const void *found = bytes.empty() ? nullptr
                                    : memmem(bytes.data(), bytes.size(),
                                             word.data(), word.size());
  if (!found)
    return std::nullopt;
  return bytes.substr(static_cast<const char *>(found) - bytes.data() +
                      word.size());
}

static std::vector<InputFile> findBeside(const std::string &model,
                                         const std::string &name) {
  if (model.empty() || !isWithin(name, ".") || name.find('\0') != name.npos)
    return {};
  std::error_code ignored;
  fs::path folder = fs::absolute(model, ignored).parent_path();
  fs::path target = fs::canonical(folder / name, ignored);
  // In a download cache, the model and its data are links into one store.
  bool staysInside =
      isWithin(target, fs::canonical(folder, ignored)) ||
      target.parent_path() == fs::canonical(model, ignored).parent_path();
  if (!staysInside || !fs::is_regular_file(target, ignored))
    return {};
  Bytes bytes = mapFile(model);
  if (isSavedModelGraph(bytes.view()) ? !isSavedModelPart(name)
                                      : !findAfter(bytes.view(), name))
    return {};
  return {{.name = name, .path = target}};
}

std::vector<InputFile> FileAccess::find(const std::string &name,
                                        const std::string &model,
                                        InputReader &reader) const {
  std::vector<InputFile> files;
  if (std::ranges::any_of(arguments, [&](const std::string &argument) {
        return containsWord(argument, name);
      }))
    for (const std::string &path : expand(name))
      if (absl::StatusOr<InputFile> file = reader.open(path); file.ok()) {
        readFiles.add(path, ReadFiles::Role::Read);
        files.push_back(*std::move(file));
      }
  if (!files.empty())
    return files;
  files = findBeside(model, name);
  for (const InputFile &file : files)
    readFiles.add(file.path, ReadFiles::Role::Read);
  return files;
}

void FileAccess::protectExternalData(const std::string &model) const {
  if (std::error_code ignored;
      !fs::is_regular_file(model, ignored) || detectFormatOfFile(model))
    return;
  Bytes bytes = mapFile(model);
  if (isSavedModelGraph(bytes.view())) {
    for (const fs::path &part : listSavedModelParts(model))
      readFiles.add(part, ReadFiles::Role::Read);
    return;
  }
  // ONNX's key, and the tag of its value. One or two bytes give the length.
  constexpr std::string_view key = "\x0A\x08location\x12";
  for (std::optional<std::string_view> rest = bytes.view();
       (rest = findAfter(*rest, key)) && rest->size() >= 2;) {
    uint8_t low = (*rest)[0], high = (*rest)[1];
    std::string_view name = low < 0x80
                                ? rest->substr(1, low)
                                : rest->substr(2, (low & 0x7F) | high << 7);
    readFiles.add(fs::path(model).parent_path() / "." / name,
                  ReadFiles::Role::Read);
  }
}

/// mlir-translate adds six random hexadecimal digits and ".spv" to the prefix.
static bool isSpirvFile(std::string_view name, std::string_view prefix) {
  if (!name.starts_with(prefix))
    return false;
  name.remove_prefix(prefix.size());
  return name.size() == 10 && name.ends_with(".spv") &&
         std::ranges::all_of(name.substr(0, 6), absl::ascii_isxdigit);
}

absl::Status FileAccess::write(const v1::File &file) const {
  auto writeTo = [&](const fs::path &path) {
    MLIRD_RETURN_IF_ERROR(readFiles.checkOutput("the job", path));
    return writeOutput(path, file.content());
  };
  fs::path name = file.name();
  if (std::ranges::count(outputFiles, name))
    return writeTo(name);
  for (const std::string &prefix : outputPrefixes)
    if (isSpirvFile(file.name(), prefix))
      return writeTo(name);
  for (const fs::path &folder : outputFolders) {
    if (!isWithin(name, folder) || file.name().find('\0') != file.name().npos)
      continue;
    // As sent, a name with "link/.." in it would not go where it seems to.
    fs::path path = folder / name.lexically_normal().lexically_relative(
                                 folder.lexically_normal());
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    return writeTo(path);
  }
  return absl::PermissionDeniedError(
      "the job made the file '" + file.name() +
      "', which was not written: no flag or option asks for it");
}
