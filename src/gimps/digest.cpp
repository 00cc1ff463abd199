#include "gimps/digest.hpp"

#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace moduli::gimps {
namespace {

void check(int status) {
  if (status != 1) throw std::runtime_error("OpenSSL refuses a hash that proofs need: SHA3-256 or MD5");
}

}  // namespace

Digest::Digest(const EVP_MD* method) : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  check(EVP_DigestInit_ex(context_.get(), method, nullptr));
}

Digest& Digest::add(std::span<const std::byte> bytes) {
  check(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
  return *this;
}

Bytes Digest::finish() {
  Bytes hash(EVP_MD_CTX_size(context_.get()));
  check(EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(hash.data()), nullptr));
  return hash;
}

std::string hexadecimal(std::span<const std::byte> bytes) {
  std::ostringstream text;
  for (const std::byte byte : bytes)
    text << std::hex << std::setfill('0') << std::setw(2) << static_cast<int>(byte);
  return text.str();
}

}  // namespace moduli::gimps
