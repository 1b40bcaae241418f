//===- HttpServer.cpp - Answers probes and scrapes ------------------------===//

#include "server/monitoring/HttpServer.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include <microhttpd.h>

#include <netdb.h>

using namespace mlird;
using namespace mlird::server;

/// Keeps this port from using up the descriptors that calls and jobs need.
static constexpr unsigned maxConnections = 1000;
static constexpr unsigned maxSilentSeconds = 5;

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

static absl::StatusOr<Addresses> resolve(const std::string &address) {
  size_t colon = address.rfind(':');
  uint32_t port = 0;
  if (colon == address.npos || colon == 0 ||
      !absl::SimpleAtoi(address.substr(colon + 1), &port) || port > UINT16_MAX)
    return absl::InvalidArgumentError(
        "--http takes HOST:PORT, such as 0.0.0.0:7448, not '" + address + "'");
  std::string host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']'))
    host = host.substr(1, host.size() - 2);
  addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo *found = nullptr;
  if (int error =
          getaddrinfo(host.c_str(), absl::StrCat(port).c_str(), &hints, &found))
    return absl::UnavailableError("cannot serve HTTP on " + address + ": " +
                                  gai_strerror(error));
  return Addresses(found, freeaddrinfo);
}

static HttpServer::Page findPage(const HttpServer::Routes &routes,
                                 std::string_view method, const char *path) {
  auto route = routes.find(path);
  if (route == routes.end())
    return {MHD_HTTP_NOT_FOUND, "not found\n"};
  if (method != MHD_HTTP_METHOD_GET && method != MHD_HTTP_METHOD_HEAD)
    return {MHD_HTTP_METHOD_NOT_ALLOWED, "only GET and HEAD are served\n"};
  return route->second();
}

/// It answers before any body is read, so the connection is then closed.
static MHD_Result answer(void *routes, MHD_Connection *connection,
                         const char *path, const char *method,
                         const char *version, const char *upload,
                         size_t *uploadSize, void **state) {
  HttpServer::Page page =
      findPage(*static_cast<HttpServer::Routes *>(routes), method, path);
  std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> response(
      MHD_create_response_from_buffer(page.body.size(), page.body.data(),
                                      MHD_RESPMEM_MUST_COPY),
      MHD_destroy_response);
  if (!response)
    return MHD_NO;
  MHD_add_response_header(response.get(), MHD_HTTP_HEADER_CONTENT_TYPE,
                          page.contentType);
  MHD_add_response_header(response.get(), MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
  return MHD_queue_response(connection, page.status, response.get());
}

absl::StatusOr<std::unique_ptr<HttpServer>>
HttpServer::start(const std::string &address, Routes routes) {
  MLIRD_ASSIGN_OR_RETURN(Addresses found, resolve(address));
  // A name such as localhost may have both kinds, and all clients speak IPv4.
  const addrinfo *chosen = found.get();
  while (chosen->ai_family != AF_INET && chosen->ai_next)
    chosen = chosen->ai_next;
  unsigned flags = MHD_USE_EPOLL_INTERNAL_THREAD | MHD_USE_ITC;
  if (chosen->ai_family == AF_INET6)
    flags |= MHD_USE_DUAL_STACK;

  auto server = std::make_unique<HttpServer>(std::move(routes));
  server->daemon = MHD_start_daemon(
      flags, /*port=*/0, /*apc=*/nullptr, /*apc_cls=*/nullptr, answer,
      &server->routes, MHD_OPTION_SOCK_ADDR, chosen->ai_addr,
      MHD_OPTION_CONNECTION_LIMIT, maxConnections,
      MHD_OPTION_CONNECTION_TIMEOUT, maxSilentSeconds, MHD_OPTION_END);
  if (!server->daemon)
    return systemError("cannot serve HTTP on ", address);
  server->address = absl::StrCat(
      address.substr(0, address.rfind(':') + 1),
      MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
  return server;
}

HttpServer::~HttpServer() {
  if (daemon)
    MHD_stop_daemon(daemon);
}
