//===- Client.h - The C++ client of mlird -----------------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_H
#define MLIRD_CLIENT_H

#include "mlird/v1/compile.pb.h"
#include "mlird/v1/status.pb.h"

#include "absl/status/statusor.h"

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mlird {

struct ClientOptions {
  /// Each is HOST:PORT or unix:PATH. With none, a private server is started.
  std::vector<std::string> servers;
  /// Sent as a bearer token, unless it is empty.
  std::string token;
  /// Uses TLS. Naming any of the files below does too.
  bool tls = false;
  /// Lets the token go to another machine without TLS.
  bool insecure = false;
  /// PEM files: whom to trust in place of the system's authorities, and for
  /// mutual TLS this client's certificate and key.
  std::string authorityFile, certificateFile, keyFile;
  /// The private server's program. By default it is the mlird-server beside the
  /// running program, or else the one on PATH.
  std::string serverProgram;
  /// Compiles on the private server while none of `servers` can be reached.
  bool fallbackLocal = false;
  /// Is told why, from any thread, each time that begins.
  std::function<void(const std::string &reason)> onFallback;
  /// A private server that is started with MLIRD_SERVER_* variables serves
  /// clients with the same ones. With this, it also serves those that have
  /// none, unless they have a server already.
  bool sharesServerSettings = false;

  /// The name or the build id of the compiler that must run each job.
  std::string toolchain;
  /// Or the executable that must. A server that lacks it is sent it.
  std::string worker;
  /// Is told from any thread how many of that file's bytes have been sent.
  std::function<void(uint64_t sent, uint64_t size)> onUpload;
  /// Has every job run on the build that gave the first answer, and refuses
  /// them once no server has it. That suits one batch, and not a long life.
  bool keepsToolchain = false;

  /// Reads the environment and the config files, as the command line does.
  static absl::StatusOr<ClientOptions> load();
};

/// A file to send.
struct InputFile {
  /// What the request calls it.
  std::string name;
  /// A regular file, which is read in pieces as it is sent. If this is empty,
  /// `content` is sent.
  std::string path;
  std::string content;
};

struct CompileJob {
  /// The pipeline and the options. Its `input`, `input_name` and `files` are
  /// ignored in favour of the members below.
  v1::CompileRequest settings;
  InputFile input;
  std::vector<InputFile> files;
  /// Is given each name that the job looked for in vain, and may give files to
  /// send again with. The name comes from the server, so check it.
  std::function<std::vector<InputFile>(const std::string &name)> findFiles;
  /// A regular file, open for writing, that takes the output as it arrives, in
  /// place of the reply. It is whole only if the outcome is OK.
  std::optional<int> outputDescriptor;
  /// Covers all attempts and waits. When it passes, the job is killed.
  std::optional<std::chrono::milliseconds> timeout;
  /// With the option `trace`, takes each piece of a step as it arrives, in
  /// place of the reply. An error ends the compile.
  std::function<absl::Status(v1::TraceStep piece)> onStep;
  /// Is called as each attempt's reply begins. Steps from before are then void.
  std::function<absl::Status()> onReplyStart;
  /// Whether a crash on a named server is tried once more.
  bool retriesCrash = true;
};

/// Safe to use from any number of threads, which share its connections.
class Client {
public:
  /// Does not connect yet.
  static absl::StatusOr<Client> create(ClientOptions options);

  Client(Client &&);
  Client &operator=(Client &&);
  ~Client();

  /// Gives the whole reply, also when the compile failed. A server that is busy
  /// is waited for, and one that is down is passed over for the next. A crash
  /// on a named server is tried once more, since its machine may be at fault.
  ///
  /// The error is DeadlineExceeded if a server had the job when the timeout
  /// passed, FailedPrecondition if a file cannot be read or written,
  /// InvalidArgument for a request that breaks the protocol's rules, NotFound
  /// if no server can give the toolchain or is new enough, and otherwise says
  /// why no server took it.
  absl::StatusOr<v1::CompileResponse> compile(CompileJob job) const;

  absl::StatusOr<v1::GetStatusResponse> getStatus() const;
  absl::StatusOr<v1::ListPassesResponse> listPasses() const;

  /// Stops this installation's private servers, whichever servers the options
  /// name, and waits until they have gone. Gives false if none was running.
  absl::StatusOr<bool> stopPrivateServer() const;

private:
  class State;
  explicit Client(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace mlird

#endif // MLIRD_CLIENT_H
