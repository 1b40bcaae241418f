//===- Address.h - Network addresses ----------------------------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_ADDRESS_H
#define MLIRD_SUPPORT_ADDRESS_H

#include <arpa/inet.h>
#include <string>

namespace mlird {

constexpr std::string_view unixScheme = "unix:";

/// Whether only this machine can reach `address`. A host name counts as
/// reachable by others, except localhost.
inline bool isLocalAddress(const std::string &address) {
  if (address.starts_with(unixScheme))
    return true;
  std::string host = address.substr(0, address.rfind(':'));
  in_addr number;
  if (inet_pton(AF_INET, host.c_str(), &number) == 1)
    return ntohl(number.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

} // namespace mlird

#endif // MLIRD_SUPPORT_ADDRESS_H
