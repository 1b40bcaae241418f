//===- main.cpp - Compiles one file through the library -------------------===//

// Usage: compile-one FILE PIPELINE
// It finds its server as mlird does, for example in MLIRD_SERVER.

#include "mlird/Client.h"

#include <iostream>

static absl::StatusOr<mlird::v1::CompileResponse>
compile(const char *path, const char *pipeline) {
  absl::StatusOr<mlird::ClientOptions> options = mlird::ClientOptions::load();
  if (!options.ok())
    return options.status();
  absl::StatusOr<mlird::Client> client = mlird::Client::create(*options);
  if (!client.ok())
    return client.status();
  mlird::CompileJob job;
  job.input.name = job.input.path = path;
  job.settings.set_pipeline(pipeline);
  return client->compile(job);
}

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "Usage: compile-one FILE PIPELINE\n";
    return 2;
  }
  absl::StatusOr<mlird::v1::CompileResponse> reply = compile(argv[1], argv[2]);
  if (!reply.ok()) {
    std::cerr << reply.status() << "\n";
    return 1;
  }
  for (const mlird::v1::Diagnostic &diagnostic : reply->diagnostics())
    std::cerr << diagnostic.location().file() << ":"
              << diagnostic.location().line() << ": " << diagnostic.message()
              << "\n";
  std::cout << reply->output();
  return reply->result().outcome() == mlird::v1::OUTCOME_OK ? 0 : 1;
}
