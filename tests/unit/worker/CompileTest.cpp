//===- CompileTest.cpp - A compile, called as a function ------------------===//

#include "tests/unit/worker/InProcess.h"

#include <gmock/gmock.h>

using namespace mlird;
using namespace mlird::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

namespace {
struct Compile : testing::Test, InProcess {
  /// Expects that there is exactly one diagnostic, an error.
  v1::Diagnostic getError() {
    EXPECT_EQ(diagnostics.size(), 1u);
    v1::Diagnostic error =
        diagnostics.empty() ? v1::Diagnostic() : diagnostics.front();
    EXPECT_EQ(error.severity(), v1::SEVERITY_ERROR);
    return error;
  }

  std::vector<std::string> getStepNames() {
    std::vector<std::string> names;
    for (const v1::TraceStep &step : steps)
      names.push_back(step.pass().name());
    return names;
  }
};
} // namespace

TEST_F(Compile, RunsThePipelineAndPrints) {
  ASSERT_TRUE(run(addition, "canonicalize"));
  EXPECT_EQ(output, R"(module {
  func.func @add() -> i32 {
    %c3_i32 = arith.constant 3 : i32
    return %c3_i32 : i32
  }
}

)");
  EXPECT_THAT(diagnostics, IsEmpty());
  EXPECT_THAT(steps, IsEmpty());
}

TEST_F(Compile, ReadsItsOwnBytecode) {
  options().set_emit(v1::OUTPUT_FORMAT_BYTECODE);
  ASSERT_TRUE(run(addition));
  EXPECT_THAT(output, StartsWith("ML\xEFR"));
  InProcess reader;
  ASSERT_TRUE(reader.run(output));
  EXPECT_THAT(reader.output, HasSubstr("arith.addi"));
}

TEST_F(Compile, ParseErrorQuotesItsLine) {
  EXPECT_FALSE(run("func.func @f() {\n  return %x : i32\n}"));
  v1::Location place = getError().location();
  EXPECT_EQ(place.file(), "in.mlir");
  EXPECT_EQ(place.line(), 2u);
  EXPECT_EQ(place.excerpt().text(), "  return %x : i32");
  EXPECT_EQ(crashPage.stage, CrashPage::Stage::Reading);
  EXPECT_EQ(output, "");
}

TEST_F(Compile, InputIsVerified) {
  EXPECT_FALSE(run("func.func @f() -> i32 { return }"));
  EXPECT_THAT(getError().message(), HasSubstr("has 0 operands"));
}

TEST_F(Compile, UnknownPassGetsASuggestion) {
  EXPECT_FALSE(run(addition, "cse,canonicalise"));
  EXPECT_EQ(getError().code(), "unknown-pass");
  EXPECT_THAT(getError().message(), HasSubstr("did you mean 'canonicalize'"));
  EXPECT_EQ(getError().location().column(), 5u);
}

TEST_F(Compile, ErrorNamesItsPass) {
  EXPECT_FALSE(run(addition, "cse,misbehave{kind=error}"));
  EXPECT_EQ(getError().message(), "an error");
  EXPECT_EQ(getError().pass(), "misbehave");
  EXPECT_EQ(output, "");
}

TEST_F(Compile, SilentFailureGetsAnError) {
  EXPECT_FALSE(run(addition, "misbehave{kind=fail}"));
  EXPECT_THAT(getError().message(), HasSubstr("without giving a reason"));
}

TEST_F(Compile, InvalidIrIsBlamedOnItsPass) {
  EXPECT_FALSE(run(addition, "misbehave{kind=break}"));
  EXPECT_EQ(getError().code(), "invalid-ir");
  EXPECT_THAT(getError().message(), StartsWith("the pass 'misbehave' left"));
}

TEST_F(Compile, WarningIsNoFailure) {
  EXPECT_TRUE(run(addition, "misbehave{kind=warn}"));
  ASSERT_EQ(diagnostics.size(), 1u);
  EXPECT_EQ(diagnostics[0].severity(), v1::SEVERITY_WARNING);
}

TEST_F(Compile, WerrorFailsOnAWarning) {
  options().set_warnings_as_errors(true);
  EXPECT_FALSE(run(addition, "misbehave{kind=warn}"));
  EXPECT_EQ(getError().code(), "warning-as-error");
  EXPECT_EQ(output, "");
}

TEST_F(Compile, ImporterReadsTheHostsFiles) {
  files["add.mlir"] = addition;
  ASSERT_TRUE(run("include add.mlir"));
  EXPECT_THAT(output, HasSubstr("arith.addi"));
}

TEST_F(Compile, MissingFileIsAskedFor) {
  EXPECT_FALSE(run("include add.mlir"));
  EXPECT_THAT(missingFiles, ElementsAre("add.mlir"));
}

TEST_F(Compile, ScriptRunsWithoutAPipeline) {
  files["script.mlir"] = failingScript;
  options().set_transform_script("script.mlir");
  EXPECT_FALSE(run(addition));
  EXPECT_EQ(getError().message(), "wrong operation name");
  EXPECT_EQ(getError().location().file(), "script.mlir");
}

TEST_F(Compile, FixedInputsAreRefusedWithoutTheirPass) {
  options().add_input_values("arg0=1");
  EXPECT_FALSE(run(addition));
  EXPECT_THAT(getError().message(), HasSubstr("cannot fix an input's"));
}

TEST_F(Compile, ExporterPreparesAddsPassesAndWrites) {
  options().set_emit(v1::OUTPUT_FORMAT_LLVM);
  options().set_symbol_prefix("model");
  options().set_time_passes(true);
  ASSERT_TRUE(run(addition, "cse"));
  EXPECT_EQ(output,
            "model arith.constant func.return func.func builtin.module");
  EXPECT_THAT(getStepNames(), ElementsAre("", "cse", "canonicalize"));
}

TEST_F(Compile, FormatWithoutAnExporterIsRefused) {
  options().set_emit(v1::OUTPUT_FORMAT_TFLITE);
  EXPECT_FALSE(run(addition));
  EXPECT_EQ(getError().message(), "this toolchain cannot emit tflite");
}

TEST_F(Compile, TraceHasAStepForEachPass) {
  options().set_trace(true);
  ASSERT_TRUE(run(addition, "func.func(cse,canonicalize),any(cse,cse)"));
  ASSERT_THAT(getStepNames(),
              ElementsAre("", "cse", "canonicalize", "cse,cse"));
  EXPECT_THAT(steps[0].ir(), HasSubstr("arith.addi"));
  EXPECT_TRUE(steps[1].unchanged());
  EXPECT_EQ(steps[2].ir(), output);
  EXPECT_EQ(steps[2].remaining_pipeline(), "builtin.module(any(cse,cse))");
  for (size_t i = 1; i < steps.size(); ++i)
    EXPECT_EQ(steps[i - 1].next_pass(), steps[i].pass().name());
  EXPECT_EQ(steps.back().next_pass(), "");
}

TEST_F(Compile, TraceEndsWithTheFailingPass) {
  options().set_trace(true);
  EXPECT_FALSE(run(addition, "misbehave{kind=error},cse"));
  ASSERT_THAT(getStepNames(), ElementsAre("", "misbehave"));
  EXPECT_TRUE(steps[1].pass().failed());
  EXPECT_EQ(steps[1].ir(), "");
}

TEST_F(Compile, ShrinkRunsNoPass) {
  options().mutable_shrink();
  ASSERT_TRUE(run(addition, "canonicalize,misbehave{kind=error}"));
  EXPECT_THAT(output, HasSubstr("arith.addi"));
  EXPECT_THAT(result.shrink.value_or(v1::ShrinkReport()).nested_passes(),
              ElementsAre("canonicalize", "func.func(misbehave{kind=error})"));
}
