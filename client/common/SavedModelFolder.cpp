//===- SavedModelFolder.cpp - A folder as the input -----------------------===//

#include "client/common/SavedModelFolder.h"

#include "client/common/LocalFiles.h"
#include "proto/Protocol.h"

#include "absl/strings/ascii.h"

using namespace mlird;
namespace fs = std::filesystem;

static constexpr char graphName[] = "saved_model.pb";

std::string client::locateInput(const std::string &input) {
  std::error_code ignored;
  auto has = [&](const char *name) {
    return fs::exists(fs::symlink_status(fs::path(input) / name, ignored));
  };
  if (input == standardInputName || !fs::is_directory(input, ignored))
    return input;
  // The compiler says how to convert the text form.
  if (!has(graphName) && has("saved_model.pbtxt"))
    return fs::path(input) / "saved_model.pbtxt";
  // If the graph alone is missing, the error is to name it.
  return has(graphName) || has("variables") || has("fingerprint.pb")
             ? (fs::path(input) / graphName).string()
             : input;
}

std::string client::nameInput(const std::string &file,
                              const fs::path &baseDir) {
  if (file == standardInputName)
    return "<stdin>";
  fs::path name = makePathsRelative(file, baseDir);
  fs::path folder = name.parent_path().filename();
  if (name.filename() != graphName ||
      !(folder.empty() || folder == "." || folder == ".."))
    return name;
  return (name.parent_path() / ".." / getNamesake(file).stem() / graphName)
      .lexically_normal();
}

fs::path client::getNamesake(const std::string &input) {
  std::error_code ignored;
  fs::path file =
      fs::absolute(input == standardInputName ? "stdin" : locateInput(input),
                   ignored)
          .lexically_normal();
  return file.filename() == graphName ? file.parent_path() += ".pb" : file;
}

bool client::isSavedModelGraph(std::string_view content) {
  return content.starts_with("\x08\x01\x12");
}

bool client::isSavedModelPart(std::string_view name) {
  std::string pattern(name);
  std::ranges::replace_if(pattern, absl::ascii_isdigit, '0');
  return pattern == "variables/variables.index" ||
         pattern == "variables/variables.data-00000-of-00000" ||
         pattern == "debug/saved_model_debug_info.pb";
}

std::vector<fs::path> client::listSavedModelParts(const fs::path &model) {
  std::vector<fs::path> parts;
  for (const fs::path folder : {"debug", "variables"}) {
    std::error_code error;
    for (fs::directory_iterator entry(model.parent_path() / folder, error), end;
         entry != end; entry.increment(error))
      if (isSavedModelPart((folder / entry->path().filename()).string()))
        parts.push_back(entry->path());
  }
  return parts;
}
