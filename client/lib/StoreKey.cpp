//===- StoreKey.cpp - The secret of a user's uploads ----------------------===//

#include "client/lib/StoreKey.h"

#include "client/lib/PrivateServer.h"
#include "support/Digest.h"

#include "absl/strings/str_join.h"

#include <fcntl.h>
#include <sys/file.h>

using namespace mlird;

static absl::StatusOr<std::string> loadSecret() {
  MLIRD_ASSIGN_OR_RETURN(std::filesystem::path folder,
                         client::preparePrivateFolder());
  MLIRD_ASSIGN_OR_RETURN(FileDescriptor file,
                         openFile(folder / "store-key", O_RDWR | O_CREAT));
  TEMP_FAILURE_RETRY(flock(file.get(), LOCK_EX));
  MLIRD_ASSIGN_OR_RETURN(std::string secret, readAll(file.get()));
  if (secret.size() >= Digest::size)
    return secret;
  secret.resize(Digest::size);
  if (getentropy(secret.data(), secret.size()) != 0 ||
      pwrite(file.get(), secret.data(), secret.size(), 0) != Digest::size)
    return systemError("cannot make a secret");
  return secret;
}

std::string client::findStoreKey(const std::vector<std::string> &servers) {
  absl::StatusOr<std::string> secret = loadSecret();
  return secret.ok()
             ? Digest().add(*secret).add(absl::StrJoin(servers, ",")).finish()
             : "";
}
