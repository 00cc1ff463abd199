#include "gimps/proof_file.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <sstream>
#include <stdexcept>

#include "gimps/proof.hpp"
#include "moduli/core/prime.hpp"

namespace moduli::gimps {
namespace {

// Far above the digits of all the known factors of any number.
constexpr std::size_t longest_header = 1 << 16;

class HeaderReader {
 public:
  explicit HeaderReader(const detail::File& file) : name_(file.path().string()) {
    text_.resize(std::min<std::uint64_t>(file.size(), longest_header));
    if (!file.read_at(0, std::as_writable_bytes(std::span(text_)))) refuse("it shrank while it was read");
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw std::invalid_argument(name_ + " is not a proof that can be read: " + cause);
  }

  [[nodiscard]] bool is_next(const std::string& key) const {
    return text_.compare(position_, key.size(), key) == 0;
  }

  /// The rest of the next line, which starts with the key.
  std::string value(const std::string& key) {
    const std::size_t end = text_.find('\n', position_);
    if (!is_next(key) || end == std::string::npos)
      refuse("the line '" + key + "' is missing from its header");
    const std::size_t start = std::exchange(position_, end + 1) + key.size();
    if (text_[end - 1] == '\r') refuse("it was copied as text, which changes its line ends and its residues");
    return text_.substr(start, end - start);
  }

  void expect(const std::string& key, const std::string& only) {
    if (value(key) != only) refuse("only " + key + only + " is supported");
  }

  [[nodiscard]] std::uint32_t number(const std::string& name, const std::string& text, std::uint32_t least,
                                     std::uint32_t most) const {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
      refuse(name + " is not a number from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return number;
  }

  [[nodiscard]] std::size_t position() const { return position_; }

 private:
  std::string name_;
  std::string text_;
  std::size_t position_ = 0;
};

}  // namespace

Bytes encode(const mpz_class& residue, std::uint32_t exponent) {
  Bytes bytes(residue_bytes(exponent) + sizeof(mp_limb_t));
  mpz_export(bytes.data(), nullptr, -1, sizeof(mp_limb_t), -1, 0, residue.get_mpz_t());
  bytes.resize(residue_bytes(exponent));
  return bytes;
}

mpz_class read_residue(const detail::File& file, std::uint64_t offset, std::uint32_t exponent) {
  Bytes bytes(residue_bytes(exponent) + sizeof(mp_limb_t));
  if (!file.read_at(offset, std::span(bytes).first(residue_bytes(exponent)))) {
    throw std::invalid_argument(file.path().string() + " ends too soon");
  }
  mpz_class residue;
  mpz_import(residue.get_mpz_t(), bytes.size() / sizeof(mp_limb_t), -1, sizeof(mp_limb_t), -1, 0,
             bytes.data());
  return residue;
}

bool is_proper(const mpz_class& residue, std::uint32_t exponent) {
  return residue > 0 && mpz_sizeinbase(residue.get_mpz_t(), 2) <= exponent &&
         mpz_scan0(residue.get_mpz_t(), 0) < exponent;
}

std::string ProofHeader::text() const {
  std::string number = "M" + std::to_string(exponent);
  for (const std::string& factor : known_factors) number += "/" + factor;
  return "PRP PROOF\nVERSION=" + std::to_string(proof_version) +
         "\nHASHSIZE=" + std::to_string(proof_hash_bits) + "\nPOWER=" + std::to_string(power) +
         "\nNUMBER=" + number + "\n";
}

ProofLayout read_layout(const detail::File& file) {
  HeaderReader reader(file);
  reader.expect("PRP PROOF", "");
  reader.expect("VERSION=", std::to_string(proof_version));
  reader.expect("HASHSIZE=", std::to_string(proof_hash_bits));
  const std::string power = reader.value("POWER=");
  if (power.find('x') != std::string::npos)
    reader.refuse("a POWER of several parts, such as 7x2, is not supported");
  ProofHeader header{0, static_cast<int>(reader.number("POWER", power, 1, max_proof_power)), {}};
  if (reader.is_next("BASE=")) reader.expect("BASE=", "3");

  std::istringstream parts(reader.value("NUMBER="));
  std::string part;
  std::getline(parts, part, '/');
  if (!part.starts_with('M')) reader.refuse("only a NUMBER such as M86243 is supported");
  header.exponent = reader.number("NUMBER's exponent", part.substr(1), 3, mersenne::max_exponent);
  if (!is_prime(header.exponent)) reader.refuse("NUMBER's exponent is not a prime");
  while (std::getline(parts, part, '/')) header.known_factors.push_back(part);

  const std::uint64_t size = reader.position() + (header.power + 1) * residue_bytes(header.exponent);
  if (file.size() != size) {
    reader.refuse("it has " + std::to_string(file.size()) + " bytes, and should have " +
                  std::to_string(size));
  }
  return {header, reader.position()};
}

std::uint64_t Challenges::next(const mpz_class& residue) {
  hash_ = Digest(EVP_sha3_256()).add(hash_).add(encode(residue, exponent_)).finish();
  std::uint64_t challenge = 0;
  std::memcpy(&challenge, hash_.data(), sizeof challenge);
  return challenge;
}

}  // namespace moduli::gimps
