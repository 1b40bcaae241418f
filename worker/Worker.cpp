//===- Worker.cpp - The main function of a worker -------------------------===//

#include "mlird/Worker.h"

#include "support/Spawn.h"
#include "worker/compile/Catalogue.h"
#include "worker/process/CompileJob.h"
#include "worker/process/Faults.h"
#include "worker/process/ForkServer.h"
#include "worker/process/Identity.h"
#include "worker/process/Instrumentation.h"
#include "worker/process/Job.h"
#include "worker/process/OptJob.h"
#include "worker/process/Paging.h"
#include "worker/process/Sandbox.h"
#include "worker/process/TranslateJob.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Config/llvm-config.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/stat.h>

using namespace mlird;

static bool wasStartedByServer() {
  struct stat info;
  return fstat(workerChannelDescriptor, &info) == 0 && S_ISSOCK(info.st_mode);
}

static absl::StatusOr<wire::Hello> describeWorker(const Sandbox &sandbox) {
  wire::Hello hello;
  hello.set_protocol(wire::PROTOCOL_VERSION);
  hello.mutable_toolchain()->set_build_id(computeBuildId());
  hello.mutable_toolchain()->set_mlird_version(MLIRD_VERSION);
  hello.mutable_toolchain()->set_llvm_version(LLVM_VERSION_STRING);
  hello.mutable_sandbox()->set_seccomp(true);
  hello.mutable_sandbox()->set_landlock_abi(sandbox.getLandlockAbi());
  hello.set_knows_launcher(true);
  hello.set_instrumentation(findInstrumentation());
  hello.set_maps_separate_files(true);
  hello.set_load_bias(getLoadBias());
  // No field is ever removed, so they are numbered without a gap.
  hello.set_last_option(v1::CompileOptions::descriptor()->field_count());
  hello.set_last_output_format(v1::OutputFormat_MAX);
  hello.set_last_tool(v1::Tool_MAX);
  MLIRD_ASSIGN_OR_RETURN(*hello.mutable_catalogue(), listPasses());
  return hello;
}

/// MLIR sets up type ids and other statics on first use. This context is thrown
/// away; what stays is the same in every job, and is not made again in each.
static void initializeDialectStatics(const mlir::DialectRegistry &registry) {
  mlir::MLIRContext(registry, mlir::MLIRContext::Threading::DISABLED)
      .loadAllAvailableDialects();
}

static absl::Status serve(mlir::DialectRegistry &registry,
                          llvm::ArrayRef<Importer> importers,
                          llvm::ArrayRef<Exporter> exporters,
                          void (*registerTranslations)()) {
  // A frozen worker would not notice that the server has been killed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  TranslateDriver translateDriver(registerTranslations);
  OptDriver optDriver(registry);
  prepareFaultHandlers();
  MLIRD_ASSIGN_OR_RETURN(Sandbox sandbox, Sandbox::prepare());
  MLIRD_ASSIGN_OR_RETURN(wire::Hello hello, describeWorker(sandbox));
  Channel server{FileDescriptor(workerChannelDescriptor)};
  MLIRD_RETURN_IF_ERROR(server.send(hello));
  initializeDialectStatics(registry);
  preparePagesForForking();

  MLIRD_ASSIGN_OR_RETURN(std::optional<ForkedJob> forked,
                         forkJobs(std::move(server)));
  if (!forked)
    return absl::OkStatus();

  // From here on, this is a job's process.
  prepareJobHeap();
  Job job(std::move(*forked));
  MLIRD_RETURN_IF_ERROR(job.confine(sandbox));
  MLIRD_RETURN_IF_ERROR(job.awaitRequest());
  if (job.getSettings().opt().tool() == v1::TOOL_TRANSLATE)
    translateDriver.run(job);
  if (job.getSettings().has_opt())
    optDriver.run(job);
  runCompileJob(job, {registry, importers, exporters, hello.catalogue()});
}

int mlird::workerMain(int argc, char **argv, mlir::DialectRegistry &registry,
                      llvm::ArrayRef<Importer> importers,
                      llvm::ArrayRef<Exporter> exporters,
                      void (*registerTranslations)()) {
  if (argc == 2 && llvm::StringRef(argv[1]) == "--version") {
    llvm::outs() << "mlird-worker " MLIRD_VERSION " (LLVM " LLVM_VERSION_STRING
                 << ", build " << computeBuildId() << ")\n";
    return EXIT_SUCCESS;
  }
  if (argc >= 2 && llvm::StringRef(argv[1]) == "--opt") {
    // The driver names the program after its first argument.
    argv[1] = argv[0];
    return mlir::asMainReturnCode(
        mlir::MlirOptMain(argc - 1, argv + 1, optDescription, registry));
  }
  if (argc >= 2 && llvm::StringRef(argv[1]) == "--translate") {
    argv[1] = argv[0];
    return translateMain(argc - 1, argv + 1, registerTranslations);
  }
  if (argc != 1 || !wasStartedByServer()) {
    llvm::errs()
        << "This program is started by a server: mlird-server --worker "
        << argv[0] << "\nTo run it alone, as mlir-opt: " << argv[0]
        << " --opt [FLAG...] [FILE]\nOr as mlir-translate: " << argv[0]
        << " --translate [FLAG...] [FILE]\n";
    return 2;
  }
  absl::Status status =
      serve(registry, importers, exporters, registerTranslations);
  if (status.ok())
    return EXIT_SUCCESS;
  llvm::errs() << "mlird-worker: " << messageOf(status) << "\n";
  return EXIT_FAILURE;
}
