//===- Depfile.cpp - The files that a compile read, for make --------------===//

#include "client/mlird/compile/Depfile.h"

#include "client/common/LocalFiles.h"
#include "client/common/OutputFile.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

using namespace mlird;
using namespace mlird::client;
using absl::InvalidArgumentError;
namespace fs = std::filesystem;

/// The part of `name` that make and Ninja cannot both read in any spelling.
static std::optional<std::string> findUnwritable(const std::string &name,
                                                 bool isTarget) {
  if (std::ranges::any_of(name, absl::ascii_iscntrl))
    return "a control character";
  for (const char *part : {"=", ";", "|", "\\#", "\\:", "\\$"})
    if (absl::StrContains(name, part))
      return absl::StrCat("'", part, "'");
  // It would make a pattern rule.
  if (isTarget && absl::StrContains(name, '%'))
    return "'%'";
  // To make, "a(b)" is a member of an archive.
  if (!name.empty() && absl::StrContains("\\:&) ", name.back()))
    return absl::StrCat("'", name.substr(name.size() - 1), "' at the end");
  return std::nullopt;
}

static absl::StatusOr<std::string> escape(const std::string &name,
                                          bool isTarget) {
  if (std::optional<std::string> part = findUnwritable(name, isTarget))
    return InvalidArgumentError(absl::StrCat(
        "--depfile cannot name '", name,
        "', since make or Ninja would misread ", *part,
        "; rename the file, or reach it through a link or a relative path"));
  std::string escaped;
  size_t backslashes = 0;
  for (char c : name) {
    // Backslashes are doubled only before a space.
    if (c == ' ')
      escaped.append(backslashes + 1, '\\');
    else if (c == '#' || c == ':')
      escaped += '\\';
    else if (c == '$')
      escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

static bool isFolder(const std::string &path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// Going by where links lead, since neither need exist yet.
static bool isSamePath(const fs::path &one, const fs::path &other) {
  return resolvePath(followLinks(one)) / "" ==
         resolvePath(followLinks(other)) / "";
}

absl::StatusOr<Depfile> Depfile::plan(const Arguments &arguments,
                                      const Configuration &configuration,
                                      const ReadFiles &readFiles,
                                      const std::string &input,
                                      const std::string &output) {
  if (arguments.files.size() > 1)
    return InvalidArgumentError("--depfile takes one input at a time; give "
                                "each input its own command and depfile");
  if (output.empty() || isStream(output))
    return InvalidArgumentError("--depfile needs an output file to be the "
                                "target of its rule; name one with -o");
  if (isStream(arguments.depfile))
    return InvalidArgumentError("--depfile needs a regular file, which '" +
                                arguments.depfile + "' is not");
  if (isSamePath(arguments.depfile, output))
    return InvalidArgumentError("--depfile and the output are the same file; "
                                "give --depfile another path");
  MLIRD_RETURN_IF_ERROR(readFiles.checkOutput("--depfile", arguments.depfile));

  Depfile depfile(arguments, input, output);
  depfile.add(input);
  if (!arguments.script.empty())
    depfile.add(arguments.script);
  for (const std::string &file : configuration.compilerFiles)
    depfile.add(file);
  MLIRD_RETURN_IF_ERROR(depfile.format().status());
  return depfile;
}

void Depfile::add(const std::string &dependency) {
  // An input that is rewritten in place would make a cycle.
  if (!isSamePath(dependency, output) &&
      !std::ranges::count(dependencies, dependency))
    dependencies.push_back(dependency);
}

void Depfile::addRequested(const std::string &name,
                           const std::vector<InputFile> &files) {
  if (files.empty())
    return;
  // External data is listed where the model has it, which may be a link.
  const InputFile &first = files.front();
  bool isPipe = isStream(first.path.empty() ? "-" : first.path);
  if (first.path != first.name && !isPipe)
    return add(fs::path(input).parent_path() / name);

  // Undo --base-dir: a build system knows a file as the command spells it.
  bool wasMadeRelative = !containsWord(pipeline, name);
  auto respell = [&](const fs::path &sent) {
    std::error_code ignored;
    return wasMadeRelative ? fs::absolute(sent, ignored).lexically_normal()
                           : sent;
  };
  for (const InputFile &file : files)
    add(respell(file.name));
  // A folder's time shows that a script was added to it. But one that this
  // command writes to would always be newer than the output.
  auto holds = [&](const std::string &file) {
    return isSamePath(resolvePath(followLinks(file)).parent_path(), name);
  };
  if (isFolder(name) && !holds(output) && !holds(path))
    add(respell(name));
}

absl::StatusOr<std::string> Depfile::format() const {
  MLIRD_ASSIGN_OR_RETURN(std::string rule, escape(output, /*isTarget=*/true));
  rule += ':';
  // With an empty rule of its own, a file that is gone counts as changed.
  std::string emptyRules;
  for (const std::string &dependency : dependencies) {
    if (isStream(dependency) && !isFolder(dependency))
      return InvalidArgumentError(
          "--depfile cannot list " +
          (dependency == "-" ? "standard input" : "'" + dependency + "'") +
          ", which is not a regular file; save it in one, and name that");
    MLIRD_ASSIGN_OR_RETURN(std::string name,
                           escape(dependency, /*isTarget=*/false));
    absl::StrAppend(&rule, " \\\n  ", name);
    if (!findUnwritable(dependency, /*isTarget=*/true))
      absl::StrAppend(&emptyRules, name, ":\n");
  }
  return rule + "\n" + emptyRules;
}

absl::Status Depfile::write(const ReadFiles &readFiles) const {
  // The job may have asked for more files since the plan was checked.
  MLIRD_RETURN_IF_ERROR(readFiles.checkOutput("--depfile", path));
  MLIRD_ASSIGN_OR_RETURN(std::string text, format());
  return writeOutput(path, text);
}
