//===- main.cpp - mlird ---------------------------------------------------===//

#include "client/common/Explain.h"
#include "client/common/OutputFile.h"
#include "client/common/Terminal.h"
#include "client/mlird/Commands.h"
#include "client/mlird/check/CheckCommand.h"
#include "client/mlird/compile/CompileCommand.h"
#include "client/mlird/inspect/InspectCommand.h"
#include "client/mlird/reduce/ReduceCommand.h"
#include "client/mlird/run/RunCommand.h"

using namespace mlird;
using namespace mlird::client;

static int run(const Arguments &arguments, const Configuration &configuration,
               const Client &client) {
  switch (arguments.command) {
  case Arguments::Command::Check:
    return runCheck(arguments, configuration, client);
  case Arguments::Command::Compile:
    return runCompile(arguments, configuration, client);
  case Arguments::Command::Inspect:
    return runInspect(arguments, configuration, client);
  case Arguments::Command::Reduce:
    return runReduce(arguments, configuration, client);
  case Arguments::Command::Run:
    return runModel(arguments, configuration, client);
  case Arguments::Command::Status:
    return runStatus(arguments, client);
  case Arguments::Command::Passes:
    return runPasses(arguments, client);
  case Arguments::Command::Stop:
    return runStop(client);
  case Arguments::Command::Explain: // These need no client.
  case Arguments::Command::Trust:
    break;
  }
  return ExitUsage;
}

[[noreturn]] static void finish(const Arguments &arguments, int exitStatus) {
  if (exitStatus != ExitDone)
    releaseReader(arguments.output);
  exitQuickly(exitStatus);
}

int main(int argc, char **argv) {
  prepareProcess();
  std::variant<Arguments, int> parsed = parseArguments(argc, argv);
  if (const int *exitStatus = std::get_if<int>(&parsed))
    return *exitStatus;
  const auto &arguments = std::get<Arguments>(parsed);
  if (arguments.command == Arguments::Command::Explain)
    return runExplain(arguments.word);
  if (arguments.command == Arguments::Command::Trust)
    return runTrust(arguments);

  absl::StatusOr<Configuration> configuration =
      arguments.command == Arguments::Command::Stop
          ? Configuration()
          : configure(arguments.settings,
                      arguments.files.empty() ? "" : arguments.files[0]);
  if (!configuration.ok())
    finish(arguments, failToConfigure(configuration.status()));
  configuration->connection.sharesServerSettings =
      arguments.command == Arguments::Command::Status;
  absl::StatusOr<Client> client = createClient(configuration->connection);
  if (!client.ok())
    finish(arguments, failToConfigure(client.status()));
  finish(arguments, run(arguments, *configuration, *client));
}
