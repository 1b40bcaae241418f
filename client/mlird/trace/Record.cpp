//===- Record.cpp - What follows the module in a reproducer ---------------===//

#include "client/mlird/trace/Record.h"

#include "client/common/LocalFiles.h"
#include "proto/OutputFormats.h"
#include "proto/Replay.h"
#include "support/FileDescriptor.h"
#include "support/Text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

using namespace mlird;
using namespace mlird::client;
namespace fs = std::filesystem;

/// Gives an MLIR string literal. One that began with 0x would pass for a blob.
static std::string quote(std::string_view text) {
  std::string literal = "\"";
  for (char c : text)
    if (absl::ascii_isprint(c) && c != '"' && c != '\\' &&
        !(c == 'x' && literal == "\"0"))
      literal += c;
    else
      absl::StrAppendFormat(&literal, "\\%02X", uint8_t(c));
  return literal + '"';
}

void Record::inherit(const v1::Replay &replay) {
  if (pipeline.empty())
    pipeline = replay.pipeline();
  options = replay::combine(replay.options(), options);
  for (const v1::File &file : replay.files())
    if (!std::ranges::count(files, file.name(), &InputFile::name))
      files.push_back({.name = file.name(), .content = file.content()});
}

void Record::noteLimit(const v1::CompileResponse &reply) {
  if (reply.result().outcome() == v1::OUTCOME_LIMIT &&
      !reply.diagnostics().empty())
    lacks.push_back("the limit that ended the compile (" +
                    reply.diagnostics().rbegin()->message() + ")");
}

void Record::dropUnusedFiles(std::string_view ir) {
  std::erase_if(files, [&](const InputFile &file) {
    std::string folder = fs::path(file.name).parent_path();
    return file.name != options.transform_script() &&
           !containsWord(pipeline, file.name) &&
           !containsWord(pipeline, folder) &&
           (folder.empty() || !containsWord(pipeline, folder + "/")) &&
           !containsWord(ir, file.name);
  });
}

void Record::loadFiles() {
  size_t room = replay::maxFileBytes;
  for (const InputFile &file : std::exchange(files, {})) {
    std::error_code ignored;
    uintmax_t size = file.path.empty() ? file.content.size()
                                       : fs::file_size(file.path, ignored);
    absl::StatusOr<std::string> content = absl::OutOfRangeError(
        "it holds at most " + formatSize(replay::maxFileBytes) + " of files");
    if (ignored || size + file.name.size() < room)
      content = file.path.empty() ? file.content : readFile(file.path);
    if (!content.ok()) {
      lacks.push_back("the file '" + file.name + "' (" +
                      messageOf(content.status()) + ")");
      continue;
    }
    room -= std::min(room, file.name.size() + 1 + content->size());
    files.push_back({.name = file.name, .content = *std::move(content)});
  }
}

static std::vector<std::string> listUpstreamEntries(const Record &record) {
  std::string passes(absl::StripAsciiWhitespace(record.pipeline));
  if (passes.empty())
    return {};
  if (!passes.starts_with("builtin.module(") || !passes.ends_with(')'))
    passes = "builtin.module(" + passes + ")";
  return {"pipeline: " + quote(passes), "disable_threading: true",
          record.options.verify_only_at_end() ? "verify_each: false"
                                              : "verify_each: true"};
}

static std::vector<std::string> listOwnEntries(const Record &record) {
  std::vector<std::string> entries;
  auto add = [&](const std::string &key, const std::string &text) {
    if (!text.empty())
      entries.push_back(key + ": " + quote(text));
  };
  const v1::CompileOptions &options = record.options;
  if (options.emit() != v1::OUTPUT_FORMAT_MLIR)
    add(replay::emitKey, describe(options.emit()).name);
  const auto *fields = v1::CompileOptions::GetReflection();
  for (std::string key : replay::optionKeys) {
    const auto *field = v1::CompileOptions::descriptor()->FindFieldByName(key);
    if (field->type() != google::protobuf::FieldDescriptor::TYPE_BOOL)
      add(key, fields->GetString(options, field));
    else if (fields->GetBool(options, field))
      entries.push_back(key + ": true");
  }
  add(replay::lacksKey, absl::StrJoin(record.lacks, " and "));
  for (size_t number = 0; const InputFile &file : record.files)
    add(absl::StrCat(replay::fileKey, number++),
        file.name + '\0' + file.content);
  return entries;
}

std::string Record::format() const {
  std::vector<std::string> groups;
  auto add = [&](const char *name, const std::vector<std::string> &entries) {
    if (!entries.empty())
      groups.push_back(absl::StrCat("    ", name, ": {\n      ",
                                    absl::StrJoin(entries, ",\n      "),
                                    "\n    }"));
  };
  add(replay::upstreamGroup, listUpstreamEntries(*this));
  add(replay::ownGroup, listOwnEntries(*this));
  if (groups.empty())
    return "";
  return absl::StrCat("{-#\n  external_resources: {\n",
                      absl::StrJoin(groups, ",\n"), "\n  }\n#-}\n");
}

std::string Record::formatAsOneLine() const {
  std::vector<std::string> lines =
      absl::StrSplit(format(), '\n', absl::SkipEmpty());
  for (std::string &line : lines)
    absl::StripLeadingAsciiWhitespace(&line);
  return absl::StrJoin(lines, " ") + "\n";
}
