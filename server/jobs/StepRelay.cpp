//===- StepRelay.cpp - A job's steps, on their way to the client ----------===//

#include "server/jobs/StepRelay.h"

#include "proto/Protocol.h"
#include "proto/TraceSteps.h"
#include "support/ErrorCode.h"

using namespace mlird;
using namespace mlird::server;

/// The result must fit in one message.
static constexpr size_t maxReportBytes = maxMessageSize / 4;

/// Each step becomes a file on the client, so even an empty one has a price.
static constexpr size_t smallestCharge = 4096;

bool StepRelay::isNext(const v1::TraceStep &piece) const {
  const v1::CompileOptions &options = request.job.settings().options();
  if (!options.trace() && !options.time_passes())
    return false;
  if (isWithinStep())
    return piece.index() == last->index() && piece.ir().size() <= awaitedIr &&
           piece.constants().size() <= awaitedConstants;
  return piece.index() == (last ? last->index() + 1 : 0) &&
         piece.ir().size() <= piece.ir_size() &&
         piece.constants().size() <= piece.constants_size();
}

void StepRelay::forward(v1::TraceStep piece) {
  if (piece.has_pass() &&
      (reportBytes += piece.pass().SpaceUsedLong()) < maxReportBytes)
    passes.push_back(piece.pass());
  if (request.sendStep)
    request.sendStep(std::move(piece));
  sinceLast.lap();
}

bool StepRelay::accept(v1::TraceStep piece, Reply &reply) {
  auto stop = [&](v1::Outcome outcome, const std::string &message) {
    v1::Diagnostic &error = reply.fail(outcome, message);
    if (outcome == v1::OUTCOME_CRASH)
      error.set_code(getName(ErrorCode::CompilerCrash));
    else
      error.set_code(getName(ErrorCode::LimitTrace));
    stoppedJob = true;
    return false;
  };
  size_t size = piece.ByteSizeLong();
  if (!isNext(piece))
    return stop(v1::OUTCOME_CRASH,
                "the job's answer cannot be used: a step is out of order");
  if (size > maxMessageSize / 2)
    return stop(v1::OUTCOME_LIMIT, "the pipeline is too long to trace");
  if ((totalBytes += std::max(size, smallestCharge)) > limit.value)
    return stop(v1::OUTCOME_LIMIT, limit.explain("the trace is too large"));

  if (!isWithinStep()) {
    awaitedIr = piece.ir_size();
    awaitedConstants = piece.constants_size();
    last = piece;
    last->clear_ir();
    last->clear_constants();
  }
  awaitedIr -= piece.ir().size();
  awaitedConstants -= piece.constants().size();
  forward(std::move(piece));
  return true;
}

void StepRelay::finish(Reply &reply) {
  v1::CompileResult &result = *reply.summary.mutable_result();
  bool died = result.outcome() > v1::OUTCOME_ERROR && !stoppedJob;
  if (died && last && !isWithinStep())
    if (auto step = inferFailedStep(*last, sinceLast.milliseconds()))
      forward(*std::move(step));
  if (request.job.settings().options().time_passes())
    result.mutable_passes()->Add(passes.begin(), passes.end());
}
