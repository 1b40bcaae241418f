//===- Digest.h - SHA-256 ---------------------------------------*- C++ -*-===//

#ifndef MLIRD_SERVER_REQUEST_DIGEST_H
#define MLIRD_SERVER_REQUEST_DIGEST_H

#include <memory>
#include <openssl/evp.h>
#include <string>
#include <string_view>

namespace mlird::server {

class Digest {
public:
  static constexpr size_t size = 32;

  Digest() { EVP_DigestInit_ex(state.get(), EVP_sha256(), nullptr); }

  Digest &add(std::string_view bytes) {
    EVP_DigestUpdate(state.get(), bytes.data(), bytes.size());
    return *this;
  }

  /// Gives the raw bytes of the digest. Nothing may be added after it.
  std::string finish() {
    std::string bytes(size, '\0');
    EVP_DigestFinal_ex(
        state.get(), reinterpret_cast<unsigned char *>(bytes.data()), nullptr);
    return bytes;
  }

private:
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state{
      EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

} // namespace mlird::server

#endif // MLIRD_SERVER_REQUEST_DIGEST_H
