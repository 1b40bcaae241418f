//===- Accept.cpp - Accepting again after a shortage ----------------------===//

// gRPC 1.51 stops watching its port for good when accept4 fails with anything
// but EAGAIN. This definition takes the place of the C library's, and turns a
// shortage into that. Waiting connections are then accepted with the next one.

#include <cerrno>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

extern "C" int accept4(int listener, sockaddr *peer, socklen_t *peerSize,
                       int flags) {
  int connection = syscall(SYS_accept4, listener, peer, peerSize, flags);
  if (connection < 0 && (errno == EMFILE || errno == ENFILE ||
                         errno == ENOBUFS || errno == ENOMEM)) {
    // The HTTP server tries again at once, and would use up a core.
    usleep(5000);
    errno = EAGAIN;
  }
  return connection;
}
