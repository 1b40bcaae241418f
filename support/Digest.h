//===- Digest.h - SHA-256 ---------------------------------------*- C++ -*-===//

#ifndef MLIRD_SUPPORT_DIGEST_H
#define MLIRD_SUPPORT_DIGEST_H

#include "support/FileDescriptor.h"

#include "absl/strings/escaping.h"

#include <memory>
#include <openssl/evp.h>
#include <string>
#include <string_view>
#include <unistd.h>

namespace mlird {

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

  /// Whether `text` has the form that `finishAsHex` returns.
  static bool isHex(std::string_view text) {
    return text.size() == 2 * size &&
           text.find_first_not_of("0123456789abcdef") == text.npos;
  }

  /// The same as `finish`, in lowercase hexadecimal.
  std::string finishAsHex() { return absl::BytesToHexString(finish()); }

  /// Returns the digest of a whole file in hexadecimal.
  static absl::StatusOr<std::string> ofFile(int descriptor) {
    Digest digest;
    std::string chunk(256 << 10, '\0');
    for (off_t offset = 0;;) {
      ssize_t count = pread(descriptor, chunk.data(), chunk.size(), offset);
      if (count < 0)
        return systemError("cannot read a file");
      if (count == 0)
        return digest.finishAsHex();
      digest.add({chunk.data(), size_t(count)});
      offset += count;
    }
  }

private:
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state{
      EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

} // namespace mlird

#endif // MLIRD_SUPPORT_DIGEST_H
