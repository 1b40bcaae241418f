//===- Replay.cpp - Reading what a reproducer records ---------------------===//

// Upstream's PassReproducerOptions would only hand its pipeline to a manager.
// The text is needed too, to place mistakes in it and to cut it into steps.

#include "worker/compile/Replay.h"

#include "proto/OutputFormats.h"
#include "support/DiagnosticCode.h"
#include "support/Text.h"
#include "worker/compile/Input.h"
#include "worker/compile/Record.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlird;

/// Finds each `{-# ... #-}` of MLIR text.
static SmallVector<StringRef> findMetadata(StringRef text) {
  SmallVector<StringRef> blocks;
  std::optional<size_t> start;
  for (size_t i = 0; i < text.size(); i = skipToken(text, i)) {
    if (text.substr(i).starts_with("{-#"))
      start = i;
    else if (start && text.substr(i).starts_with("#-}"))
      blocks.push_back(text.slice(*std::exchange(start, std::nullopt), i + 3));
  }
  return blocks;
}

/// The bytecode reader insists that each value is read.
static LogicalResult skip(AsmParsedResourceEntry &entry) {
  return FallbackAsmResourceMap().getParserFor("").parseResource(entry);
}

static std::string describeUnknown(const Twine &name) {
  return ("'" + name + "', which this release does not know").str();
}

LogicalResult ReplayReader::skipUnknown(AsmParsedResourceEntry &entry) {
  lacks.push_back(describeUnknown(entry.getKey()));
  return skip(entry);
}

LogicalResult ReplayReader::readUpstreamEntry(AsmParsedResourceEntry &entry) {
  StringRef key = entry.getKey();
  if (key == "pipeline") {
    FailureOr<std::string> text = entry.parseAsString();
    if (failed(text))
      return failure();
    // Here the outer anchor is the module, while -p takes `any` for a nesting.
    StringRef passes = StringRef(*text).trim();
    recorded.set_pipeline(toValidUtf8(passes.consume_front("any(")
                                          ? "builtin.module(" + passes.str()
                                          : passes.str()));
    return success();
  }
  if (key != "disable_threading" && key != "verify_each")
    return skipUnknown(entry);
  FailureOr<bool> value = entry.parseAsBool();
  if (failed(value))
    return failure();
  if (key == "verify_each")
    recorded.mutable_options()->set_verify_only_at_end(!*value);
  else
    threads = !*value;
  return success();
}

LogicalResult ReplayReader::readOption(AsmParsedResourceEntry &entry) {
  v1::CompileOptions *options = recorded.mutable_options();
  const auto *field =
      v1::CompileOptions::descriptor()->FindFieldByName(entry.getKey().str());
  const auto *fields = v1::CompileOptions::GetReflection();
  if (field->type() == google::protobuf::FieldDescriptor::TYPE_BOOL) {
    FailureOr<bool> value = entry.parseAsBool();
    if (succeeded(value))
      fields->SetBool(options, field, *value);
    return value;
  }
  FailureOr<std::string> value = entry.parseAsString();
  if (failed(value))
    return failure();
  if (!field->is_repeated()) {
    fields->SetString(options, field, toValidUtf8(*value));
    return success();
  }
  fields->ClearField(options, field);
  for (StringRef item : llvm::split(*value, '\0'))
    fields->AddString(options, field, toValidUtf8(item));
  return success();
}

LogicalResult ReplayReader::readOwnEntry(AsmParsedResourceEntry &entry) {
  StringRef key = entry.getKey();
  if (llvm::is_contained(replay::optionKeys, key))
    return readOption(entry);
  bool isFile = key.starts_with(replay::fileKey);
  if (!isFile && key != replay::emitKey && key != replay::lacksKey)
    return skipUnknown(entry);
  FailureOr<std::string> value = entry.parseAsString();
  if (failed(value))
    return failure();

  if (isFile) {
    if ((fileBytes += value->size()) > replay::maxFileBytes)
      return failure();
    auto [name, content] = StringRef(*value).split('\0');
    v1::File &file = *recorded.add_files();
    file.set_name(name.str());
    file.set_content(content.str());
  } else if (key == replay::lacksKey) {
    lacks.push_back(*value);
  } else {
    const OutputFormatInfo *info =
        std::ranges::find(outputFormats, *value, &OutputFormatInfo::name);
    if (info == std::end(outputFormats))
      lacks.push_back(describeUnknown("--emit " + *value));
    else
      recorded.mutable_options()->set_emit(info->format);
  }
  return success();
}

void ReplayReader::lookAhead(StringRef input, const DialectRegistry &registry) {
  llvm::MemoryBufferRef file(input, "");
  // Bytecode has its resources first, and without dialects the reader stops
  // right after them. Text may have those of dialects ahead of the record.
  MLIRContext context(MLIRContext::Threading::DISABLED);
  if (!isBytecode(file))
    context.appendDialectRegistry(registry);
  // The input's own mistakes are reported when it is read.
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  FallbackAsmResourceMap others;
  ParserConfig config(&context, /*verifyAfterParse=*/false, &others);
  auto attach = [&](StringRef group, auto read) {
    config.attachResourceParser(group,
                                [=, this](AsmParsedResourceEntry &entry) {
                                  if (failed((this->*read)(entry)))
                                    damaged.push_back(entry.getKey().str());
                                  return success();
                                });
  };
  attach(replay::upstreamGroup, &ReplayReader::readUpstreamEntry);
  attach(replay::ownGroup, &ReplayReader::readOwnEntry);

  Block block;
  if (isBytecode(file))
    (void)readBytecodeFile(file, &block, config);
  else
    for (StringRef metadata : findMetadata(input))
      (void)parseSourceString(metadata.str(), &block, config);
}

ReplayReader::ReplayReader(StringRef input, bool hasPipeline,
                           const DialectRegistry &registry) {
  auto mentions = [&](StringRef word) {
    return memmem(input.data(), input.size(), word.data(), word.size());
  };
  if (!mentions(replay::upstreamGroup) && !mentions(replay::ownGroup))
    return;
  lookAhead(input, registry);
  if (!hasPipeline)
    return;
  bool allowsUnregistered = recorded.options().allow_unregistered_dialects();
  recorded.clear_pipeline();
  recorded.clear_options();
  recorded.mutable_options()->set_allow_unregistered_dialects(
      allowsUnregistered);
  threads = true;
  lacks.clear();
  damaged.clear();
}

LogicalResult ReplayReader::report(MLIRContext *context) const {
  for (const std::string &what : lacks)
    emitRemark(UnknownLoc::get(context)) << "this replay lacks " << what;
  for (const std::string &key : damaged)
    emitError(UnknownLoc::get(context))
        << ErrorCode::DamagedReproducer << "the reproducer's value for '" << key
        << "' cannot be used; mend it, or give a pipeline with -p";
  return success(damaged.empty());
}

void ReplayReader::skipRecord(ParserConfig &config) {
  for (StringRef group : {replay::upstreamGroup, replay::ownGroup})
    config.attachResourceParser(group, skip);
}
