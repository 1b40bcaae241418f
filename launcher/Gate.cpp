//===- Gate.cpp - System calls that wait for a decision -------------------===//

#include "launcher/Gate.h"

#include <sys/ioctl.h>

using namespace mlird::launcher;

std::optional<Gate::Call> Gate::receive() const {
  Call call = {};
  if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
    return std::nullopt;
  return call;
}

bool Gate::isWaiting(const Call &call) const {
  return ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &call.id) == 0;
}

bool Gate::allow(const Call &call) const {
  seccomp_notif_resp answer = {.id = call.id,
                               .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  return ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer) == 0;
}

bool Gate::refuse(const Call &call, int error) const {
  seccomp_notif_resp answer = {.id = call.id, .error = -error};
  return ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer) == 0;
}

bool Gate::answerWith(const Call &call, int descriptor) const {
  seccomp_notif_addfd answer = {.id = call.id,
                                .flags = SECCOMP_ADDFD_FLAG_SEND,
                                .srcfd = uint32_t(descriptor)};
  return ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_ADDFD, &answer) >= 0;
}
