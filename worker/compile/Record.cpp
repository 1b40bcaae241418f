//===- Record.cpp - What follows the module in a reproducer ---------------===//

// MLIR's printer cannot write this. It prints resources only after an op, and
// it prints a string that begins with 0x so that its parser takes it for a
// blob.

#include "worker/compile/Record.h"

#include "proto/OutputFormats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlird;
using llvm::StringRef;

/// Returns an MLIR string literal.
static std::string quote(StringRef text) {
  std::string literal = text.consume_front("0x") ? "\"0\\78" : "\"";
  llvm::raw_string_ostream stream(literal);
  llvm::printEscapedString(text, stream);
  return literal + '"';
}

static std::vector<std::string>
listUpstreamEntries(const v1::Replay &recorded) {
  if (recorded.pipeline().empty())
    return {};
  return {"pipeline: " + quote(recorded.pipeline()), "disable_threading: true",
          recorded.options().verify_only_at_end() ? "verify_each: false"
                                                  : "verify_each: true"};
}

static std::string joinList(const v1::CompileOptions &options,
                            const google::protobuf::FieldDescriptor *field) {
  const auto *fields = v1::CompileOptions::GetReflection();
  std::vector<std::string> items(fields->FieldSize(options, field));
  for (int index = 0; std::string &item : items)
    item = fields->GetRepeatedString(options, field, index++);
  return llvm::join(items, StringRef("\0", 1));
}

static std::vector<std::string>
listOwnEntries(const v1::Replay &recorded, llvm::ArrayRef<std::string> lacks) {
  std::vector<std::string> entries;
  auto add = [&](const std::string &key, const std::string &text) {
    if (!text.empty())
      entries.push_back(key + ": " + quote(text));
  };
  const v1::CompileOptions &options = recorded.options();
  if (options.emit() != v1::OUTPUT_FORMAT_MLIR)
    add(replay::emitKey, describe(options.emit()).name);
  const auto *fields = v1::CompileOptions::GetReflection();
  for (std::string key : replay::optionKeys) {
    const auto *field = v1::CompileOptions::descriptor()->FindFieldByName(key);
    if (field->is_repeated())
      add(key, joinList(options, field));
    else if (field->type() != google::protobuf::FieldDescriptor::TYPE_BOOL)
      add(key, fields->GetString(options, field));
    else if (fields->GetBool(options, field))
      entries.push_back(key + ": true");
  }
  add(replay::lacksKey, llvm::join(lacks, " and "));
  for (size_t number = 0; const v1::File &file : recorded.files())
    add(replay::fileKey + std::to_string(number++),
        file.name() + '\0' + file.content());
  return entries;
}

std::string replay::formatRecord(const v1::Replay &recorded,
                                 llvm::ArrayRef<std::string> lacks,
                                 bool onOneLine) {
  auto newLine = [&](size_t depth) {
    return onOneLine ? " " : "\n" + std::string(2 * depth, ' ');
  };
  auto formatGroup = [&](const std::string &name, size_t depth,
                         const std::vector<std::string> &entries) {
    return name + ": {" + newLine(depth + 1) +
           llvm::join(entries, "," + newLine(depth + 1)) + newLine(depth) + "}";
  };
  std::vector<std::string> groups;
  if (auto entries = listUpstreamEntries(recorded); !entries.empty())
    groups.push_back(formatGroup(upstreamGroup, 2, entries));
  if (auto entries = listOwnEntries(recorded, lacks); !entries.empty())
    groups.push_back(formatGroup(ownGroup, 2, entries));
  if (groups.empty())
    return "";
  return "{-#" + newLine(1) + formatGroup("external_resources", 1, groups) +
         newLine(0) + "#-}\n";
}
