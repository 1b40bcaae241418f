//===- HttpServer.h - Answers probes and scrapes ----------------*- C++ -*-===//

#ifndef MLIRD_SERVER_MONITORING_HTTPSERVER_H
#define MLIRD_SERVER_MONITORING_HTTPSERVER_H

#include "support/Status.h"

#include <functional>
#include <map>
#include <memory>

struct MHD_Daemon;

namespace mlird::server {

/// Answers GET and HEAD for a fixed set of paths. One thread polls all
/// connections, so a slow or silent client holds up nobody.
class HttpServer {
public:
  struct Page {
    unsigned status;
    std::string body;
    const char *contentType = "text/plain; charset=utf-8";
  };

  /// By path. They are called on the server's thread, and must not block.
  using Routes = std::map<std::string, std::function<Page()>>;

  /// `address` is HOST:PORT.
  static absl::StatusOr<std::unique_ptr<HttpServer>>
  start(const std::string &address, Routes routes);

  explicit HttpServer(Routes routes) : routes(std::move(routes)) {}
  HttpServer(const HttpServer &) = delete;
  ~HttpServer();

  /// Has the port that was taken, if port 0 was asked for.
  const std::string &getAddress() const { return address; }

private:
  Routes routes;
  std::string address;
  MHD_Daemon *daemon = nullptr;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_MONITORING_HTTPSERVER_H
