//===- ReproducerTest.cpp - Writing reproducers, and replaying them -------===//

#include "tests/unit/worker/InProcess.h"

#include <gmock/gmock.h>

using namespace mlird;
using namespace mlird::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

namespace {
struct Reproducer : testing::Test, InProcess {
  v1::ReproducerOptions &form() { return *options().mutable_reproducer(); }

  void offer(const std::string &name, std::string content) {
    form().add_files(name);
    files[name] = std::move(content);
  }

  v1::ReproducerReport write(llvm::StringRef module, llvm::StringRef pipeline) {
    form();
    EXPECT_TRUE(run(module, pipeline));
    EXPECT_THAT(diagnostics, IsEmpty());
    return result.reproducer.value_or(v1::ReproducerReport());
  }

  /// Returns the messages of a compile of the output, with no other file.
  std::vector<std::string> replay() {
    InProcess again;
    again.run(output);
    std::vector<std::string> messages;
    for (const v1::Diagnostic &diagnostic : again.diagnostics)
      messages.push_back(diagnostic.message());
    return messages;
  }
};
} // namespace

static constexpr char interpret[] = "builtin.module(transform-interpreter)";

TEST_F(Reproducer, KeepsTextThatDoesNotParse) {
  write("not MLIR\n", "cse");
  EXPECT_EQ(output, R"x(not MLIR
{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(cse)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
)x");
}

TEST_F(Reproducer, RecordsOptionsAndWhatItLacks) {
  options().set_warnings_as_errors(true);
  form().set_from_step(true);
  form().add_lacks("a \"limit\" \\");
  EXPECT_FALSE(write(addition, "misbehave{kind=warn}").suits_opt());
  EXPECT_THAT(output, HasSubstr("warnings_as_errors: true"));
  EXPECT_THAT(replay(),
              ElementsAre("this replay lacks a \"limit\" \\", "a warning"));
}

TEST_F(Reproducer, ScriptGoesIntoAModuleWithTheSameAlias) {
  offer("script.mlir", failingScript);
  options().set_transform_script("script.mlir");
  options().set_allow_unregistered_dialects(true);
  form().set_from_step(true);
  EXPECT_TRUE(write("#map = affine_map<(i) -> (i)>\n"
                    "\"other.op\"() {note = #map} : () -> ()",
                    interpret)
                  .suits_opt());
  EXPECT_THAT(output, HasSubstr("affine_map<(d0) -> (d0)>"));
  EXPECT_THAT(output, HasSubstr("affine_map<(d0, d1) -> (d1)>"));
  EXPECT_THAT(output, Not(HasSubstr("script.mlir")));
  EXPECT_THAT(replay(), ElementsAre("wrong operation name"));
}

TEST_F(Reproducer, ScriptThatDoesNotParseIsCarried) {
  offer("0x.mlir", "module {");
  options().set_transform_script("0x.mlir");
  form().set_from_step(true);
  EXPECT_FALSE(write(addition, interpret).suits_opt());
  EXPECT_THAT(output, StartsWith(addition));
  EXPECT_THAT(output, HasSubstr(R"(file_0: "0\78.mlir\00module {")"));
}

TEST_F(Reproducer, ScriptThatHasRunIsLeftOut) {
  offer("script.mlir", failingScript);
  options().set_transform_script("script.mlir");
  form().set_from_step(true);
  EXPECT_TRUE(write(addition, "misbehave{kind=error}").suits_opt());
  EXPECT_THAT(replay(), ElementsAre("an error"));
}

TEST_F(Reproducer, AsksOnlyForTheFilesThatItNeeds) {
  form().add_files("weights.bin");
  form().add_files("library/absent");
  offer("large", std::string(4 << 20, ' '));
  v1::ReproducerReport report = write(addition, "p{a=library b=large}");
  EXPECT_THAT(missingFiles, ElementsAre("library/absent"));
  EXPECT_THAT(report.needed_files(), ElementsAre("library/absent", "large"));
  EXPECT_THAT(report.lacks(),
              ElementsAre(HasSubstr("'library/absent' (it could not be read)"),
                          HasSubstr("'large' (it holds at most 4 MiB")));
}

TEST_F(Reproducer, RecordAloneCanFollowAnyText) {
  offer("script.mlir", failingScript);
  options().set_transform_script("script.mlir");
  write("", "");
  EXPECT_THAT(output, StartsWith("{-#"));
  output.insert(0, addition);
  EXPECT_THAT(replay(), ElementsAre("wrong operation name"));
}

TEST_F(Reproducer, ReductionNestsItsPassesOnOneLine) {
  form().set_reduced(true);
  EXPECT_EQ(write("module {}\n\n", "builtin.module(cse,misbehave{kind=error})")
                .short_pipeline(),
            "cse,misbehave{kind=error}");
  EXPECT_EQ(output,
            "module {}\n{-# external_resources: { mlir_reproducer: { pipeline: "
            "\"builtin.module(cse,func.func(misbehave{kind=error}))\", "
            "disable_threading: true, verify_each: true } } #-}\n");
}

TEST_F(Reproducer, NestedModuleIsNotTakenForTheOuterOne) {
  constexpr char nested[] = "builtin.module(builtin.module(cse))";
  EXPECT_EQ(write(addition, nested).short_pipeline(), nested);
  EXPECT_THAT(output, HasSubstr(nested));
}
