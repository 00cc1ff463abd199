// The hashes of GIMPS's files.
#pragma once

#include <openssl/evp.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace moduli::gimps {

using Bytes = std::vector<std::byte>;

class Digest {
 public:
  /// EVP_sha3_256() or EVP_md5().
  explicit Digest(const EVP_MD* method);

  Digest& add(std::span<const std::byte> bytes);
  Bytes finish();

 private:
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_;
};

/// In lower case.
std::string hexadecimal(std::span<const std::byte> bytes);

}  // namespace moduli::gimps
