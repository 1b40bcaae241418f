//===- JobProcess.cpp - One job, as the server sees it --------------------===//

#include "server/jobs/JobProcess.h"

#include "proto/Protocol.h"
#include "server/jobs/CrashReport.h"
#include "server/request/LimitError.h"
#include "support/ErrorCode.h"
#include "support/Stopwatch.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlird;
using namespace mlird::server;
using namespace std::chrono_literals;

/// How soon a cancel or a passed time limit is noticed.
static constexpr auto tick = 20ms;
static constexpr double folderCheckMilliseconds = 200;

/// A job that has not read its request by then is frozen. If its worker is,
/// that has been replaced sooner.
static constexpr auto startPatience = WorkerProcess::patience + 3s;

static absl::Status workerIsGone() {
  return absl::UnavailableError("the worker died or could not fork");
}

JobProcess::JobProcess(std::shared_ptr<WorkerProcess> worker,
                       const Limits &limits, Allotment allotment,
                       JobFolder folder)
    : worker(std::move(worker)), limits(limits), allotment(allotment),
      folder(std::move(folder)) {}

absl::StatusOr<std::unique_ptr<JobProcess>>
JobProcess::fork(std::shared_ptr<WorkerProcess> worker, const Limits &limits,
                 Allotment allotment, const WorkerSite &site) {
  const std::optional<JobFolder> &own = worker->getFolder();
  MLIRD_ASSIGN_OR_RETURN(
      JobFolder folder,
      JobFolder::createIn(own ? own->getPath() : site.prepareWorkDir()));
  auto job = std::make_unique<JobProcess>(worker, limits, allotment,
                                          std::move(folder));
  MLIRD_ASSIGN_OR_RETURN(auto lifelines, Channel::createPair());
  MLIRD_ASSIGN_OR_RETURN(auto channels, Channel::createPair());
  MLIRD_ASSIGN_OR_RETURN(job->crashPage, createMemoryFile("crash page"));
  MLIRD_ASSIGN_OR_RETURN(job->output, createMemoryFile("output"));
  MLIRD_ASSIGN_OR_RETURN(job->standardOutput, createMemoryFile("stdout"));
  MLIRD_ASSIGN_OR_RETURN(job->standardError, createMemoryFile("stderr"));
  if (ftruncate(job->crashPage.get(), sizeof(CrashPage)) != 0 ||
      fcntl(job->crashPage.get(), F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK))
    return systemError("cannot make a crash page");

  int descriptors[wire::ForkDescriptor_ARRAYSIZE];
  descriptors[wire::FORK_LIFELINE] = lifelines.second.descriptor();
  descriptors[wire::FORK_CHANNEL] = channels.second.descriptor();
  descriptors[wire::FORK_CRASH_PAGE] = job->crashPage.get();
  descriptors[wire::FORK_OUTPUT] = job->output.get();
  descriptors[wire::FORK_STANDARD_OUTPUT] = job->standardOutput.get();
  descriptors[wire::FORK_STANDARD_ERROR] = job->standardError.get();
  descriptors[wire::FORK_FOLDER] = job->folder.getDescriptor();
  wire::Fork message;
  message.set_max_memory_bytes(allotment.memory);
  message.set_max_stack_bytes(limits.stack.value);
  message.set_max_output_bytes(allotment.output);
  message.set_unconfined(worker->isUnconfined());
  if (!worker->fork(message, descriptors).ok())
    return workerIsGone();
  job->lifeline = std::move(lifelines.first);
  job->channel = std::move(channels.first);
  job->channel.limitSending(WorkerProcess::patience);
  return job;
}

JobProcess::~JobProcess() {
  // Otherwise the job could fill its folder again while that is removed.
  if (!folder.removeIfEmpty())
    kill();
}

bool JobProcess::isUsable() const {
  pollfd hangUp = {channel.descriptor(), POLLRDHUP, 0};
  return poll(&hangUp, 1, 0) == 0 && !folder.isGone();
}

void JobProcess::kill() {
  // The worker closes its end when it has sent the signal.
  wire::JobExit ignored;
  if (shutdown(lifeline.descriptor(), SHUT_WR) == 0)
    lifeline.tryReceive(ignored, 1s).IgnoreError();
}

/// A worker built on an older release would pass over what it does not know,
/// and so give a wrong answer.
static absl::Status checkWorkerKnows(const v1::CompileRequest &settings,
                                     const wire::Hello &hello) {
  const v1::CompileOptions &options = settings.options();
  std::vector<const google::protobuf::FieldDescriptor *> given;
  options.GetReflection()->ListFields(options, &given);
  std::string unknown;
  if (!given.empty() && given.back()->number() > hello.last_option())
    unknown = given.back()->name();
  if (options.emit() > hello.last_output_format())
    unknown = v1::OutputFormat_Name(options.emit());
  if (settings.opt().tool() > hello.last_tool())
    unknown = getProgramName(settings.opt().tool());
  if (unknown.empty())
    return absl::OkStatus();
  return absl::InvalidArgumentError("the server's worker is too old to know " +
                                    unknown +
                                    "; build it against this release");
}

absl::Status JobProcess::start(const Request &request, const RunTerms &terms) {
  MLIRD_RETURN_IF_ERROR(worker->checkBuild(request.requiredBuildId));
  MLIRD_RETURN_IF_ERROR(
      checkWorkerKnows(request.job.settings(), worker->getHello()));
  wire::JobRequest message = request.job;
  message.set_threads(terms.threads);
  // An older worker takes all files in one memfd, at the cost of a copy.
  FileDescriptor joined;
  if (!request.separateFiles.empty() &&
      !worker->getHello().maps_separate_files()) {
    MLIRD_ASSIGN_OR_RETURN(joined, request.joinFiles(message));
  }
  millisecondsLeft = 1000.0 * limits.time.value - terms.spentMilliseconds;
  sinceStart.lap();
  inputSize = request.size;
  // The worker may have been replaced by a new build since the cache was asked.
  mayCache = !request.fingerprint.empty() &&
             request.fingerprint == worker->getFingerprint();
  steps.emplace(request, limits.output);
  // Until this byte, the launcher allows the job little memory and time.
  if (worker->isUploaded())
    send(lifeline.descriptor(), "", 1, MSG_NOSIGNAL);
  int contents = joined ? joined.get() : request.contents.get();
  absl::Status status = channel.send(message, {&contents, 1});
  for (const StoredFile &stored : request.separateFiles) {
    if (joined || !status.ok())
      break;
    MLIRD_ASSIGN_OR_RETURN(FileDescriptor file,
                           openFile(stored.path, O_RDONLY));
    contents = file.get();
    status = channel.send(wire::JobRequest(), {&contents, 1});
  }
  // If the process is dead, `wait` finds out why.
  return absl::IsUnavailable(status) ? absl::OkStatus() : status;
}

bool JobProcess::hasReadRequest() const {
  int unread = 0;
  return ioctl(channel.descriptor(), TIOCOUTQ, &unread) != 0 || unread == 0;
}

CrashPage JobProcess::readCrashPage() const {
  CrashPage page = {};
  if (pread(crashPage.get(), &page, sizeof page, 0) != sizeof page)
    return {};
  return page;
}

void JobProcess::stopAtLimit(const Limit &limit, const char *what,
                             Reply &reply) {
  kill();
  describeActivity(readCrashPage(), failAtLimit(reply, limit, what));
  salvage(reply);
}

/// The seal keeps a job that is still alive from changing what was read.
static absl::StatusOr<Bytes> take(const FileDescriptor &file) {
  MLIRD_RETURN_IF_ERROR(sealMemoryFile(file.get()));
  return Bytes::load(file.get());
}

absl::Status JobProcess::takeStreams(Reply &reply) {
  MLIRD_ASSIGN_OR_RETURN(reply.standardOutput, take(standardOutput));
  MLIRD_ASSIGN_OR_RETURN(reply.standardError, take(standardError));
  return absl::OkStatus();
}

/// The job may have moved on by now, so these limits name no pass.
bool JobProcess::acceptDiagnostic(v1::Diagnostic &diagnostic, Reply &reply) {
  diagnosticBytes += diagnostic.ByteSizeLong();
  if (uint64_t(reply.summary.diagnostics_size()) >= limits.diagnostics.value) {
    failAtLimit(reply, limits.diagnostics, "there are too many diagnostics");
    return false;
  }
  if (diagnosticBytes > limits.diagnosticBytes.value) {
    failAtLimit(reply, limits.diagnosticBytes, "the diagnostics are too large");
    return false;
  }
  *reply.summary.add_diagnostics() = std::move(diagnostic);
  return true;
}

absl::Status JobProcess::acceptAnswer(const wire::JobDone &done, Reply &reply) {
  MLIRD_ASSIGN_OR_RETURN(Bytes written, take(output));
  uint64_t end = 0;
  // The parts lie one after another, so together they are within the limit.
  auto takeNext = [&](uint64_t size) -> absl::StatusOr<Bytes> {
    std::optional<Bytes> part = written.slice(end, size);
    if (!part)
      return absl::DataLossError("it names output that it did not write");
    end += size;
    return *part;
  };
  MLIRD_ASSIGN_OR_RETURN(Bytes main, takeNext(done.output_size()));
  std::vector<Reply::File> files;
  for (const wire::Span &span : done.files()) {
    MLIRD_ASSIGN_OR_RETURN(Bytes content, takeNext(span.size()));
    files.push_back({span.name(), std::move(content)});
  }
  MLIRD_RETURN_IF_ERROR(takeStreams(reply));

  bool succeeded = done.exit_status() == 0;
  if (succeeded)
    reply.output = std::move(main);
  reply.files = std::move(files);
  reply.cacheable = !done.uncacheable() && mayCache;
  v1::CompileResult &result = *reply.summary.mutable_result();
  result.set_outcome(succeeded ? v1::OUTCOME_OK : v1::OUTCOME_ERROR);
  result.set_exit_status(done.exit_status());
  result.set_no_output(done.no_output());
  result.set_peak_memory_bytes(done.peak_memory_bytes());
  *result.mutable_timings() = done.timings();
  if (done.has_shrink())
    *result.mutable_shrink() = done.shrink();
  if (done.has_reproducer())
    *result.mutable_reproducer() = done.reproducer();
  // The result must fit in one message.
  size_t nameBytes = 0;
  for (const std::string &name : done.missing_files())
    if ((nameBytes += name.size() + 8) < maxMessageSize / 2)
      result.add_missing_files(name);
  return absl::OkStatus();
}

/// IR dumps and last words help to find out why a job died. What hit the output
/// limit is of no use, and may be gigabytes long.
void JobProcess::salvage(Reply &reply) {
  takeStreams(reply).IgnoreError();
  for (Bytes *stream : {&reply.standardOutput, &reply.standardError})
    if (stream->size() >= allotment.output)
      *stream = Bytes();
  reply.files = folder.salvageFiles(allotment.output - 1);
}

absl::Status JobProcess::acceptDeath(int waitStatus, Reply &reply) {
  CrashPage page = readCrashPage();
  if (page.cause == CrashPage::Cause::Trouble)
    return folder.explain(page.error);
  bool filledOutput =
      WIFSIGNALED(waitStatus) && WTERMSIG(waitStatus) == SIGXFSZ;
  reply.needsMoreMemory =
      page.cause == CrashPage::Cause::OutOfMemory
          ? allotment.memory < limits.memory.value
          : filledOutput && allotment.output < limits.output.value;
  if (!reply.needsMoreMemory) {
    explainDeath(waitStatus, page, *worker, limits, reply);
    salvage(reply);
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> JobProcess::advance(Reply &reply) {
  if (!channelIsOpen) {
    wire::JobExit exit;
    absl::StatusOr<bool> ended = lifeline.tryReceive(exit, tick);
    if (!ended.ok())
      return workerIsGone();
    if (!*ended)
      return false;
    MLIRD_RETURN_IF_ERROR(acceptDeath(exit.wait_status(), reply));
    return true;
  }

  wire::JobEvent event;
  absl::StatusOr<bool> received = channel.tryReceive(event, tick);
  absl::Status fault = received.status();
  if (absl::IsUnavailable(fault))
    channelIsOpen = false;
  if (!channelIsOpen || (fault.ok() && !*received))
    return false;
  if (fault.ok() && event.has_diagnostic())
    return !acceptDiagnostic(*event.mutable_diagnostic(), reply);
  if (fault.ok() && event.has_step())
    return !steps->accept(std::move(*event.mutable_step()), reply);
  if (fault.ok())
    fault = event.has_done() ? acceptAnswer(event.done(), reply)
                             : absl::DataLossError("it sent an unknown event");
  if (!fault.ok())
    reply
        .fail(v1::OUTCOME_CRASH,
              "the job's answer cannot be used: " + messageOf(fault))
        .set_code(getName(ErrorCode::CompilerCrash));
  return true;
}

absl::StatusOr<Reply> JobProcess::wait(const CancelCheck &isCancelled) {
  MLIRD_ASSIGN_OR_RETURN(Reply reply, awaitEnd(isCancelled));
  // It could not have made its files, and may have taken that for an error.
  if (folder.isGone())
    return absl::UnavailableError(folder.explain(ENOENT).message());
  steps->finish(reply);
  return reply;
}

absl::StatusOr<Reply> JobProcess::awaitEnd(const CancelCheck &isCancelled) {
  Reply reply;
  *reply.summary.mutable_result()->mutable_toolchain() =
      worker->getHello().toolchain();
  Stopwatch sinceFolderCheck;
  for (;;) {
    MLIRD_ASSIGN_OR_RETURN(bool whole, advance(reply));
    if (whole)
      return reply;
    if (isCancelled())
      return absl::CancelledError("the call was cancelled");
    double elapsed = sinceStart.milliseconds();
    if (!hasReadRequest()) {
      frozen = elapsed > 1000.0 * startPatience.count();
      if (frozen)
        return absl::UnavailableError("the job's process is frozen");
    } else if (elapsed > millisecondsLeft) {
      stopAtLimit(limits.time, "the job ran out of time", reply);
      return reply;
    }
    if (sinceFolderCheck.milliseconds() > folderCheckMilliseconds) {
      sinceFolderCheck.lap();
      if (folder.measure() > inputSize + limits.output.value) {
        stopAtLimit(limits.output, "the job's files are too large", reply);
        return reply;
      }
    }
  }
}
