//===- StoreKey.h - The secret of a user's uploads --------------*- C++ -*-===//

#ifndef MLIRD_CLIENT_LIB_STOREKEY_H
#define MLIRD_CLIENT_LIB_STOREKEY_H

#include <string>
#include <vector>

namespace mlird::client {

/// Returns `CompileRequest.store_key`: the same for all of a user's processes,
/// but of no use on other `servers`. Empty if no secret can be kept.
std::string findStoreKey(const std::vector<std::string> &servers);

} // namespace mlird::client

#endif // MLIRD_CLIENT_LIB_STOREKEY_H
