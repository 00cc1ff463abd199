#include "gimps/residue_store.hpp"

#include <fcntl.h>

#include "mersenne/limbs.hpp"
#include "mersenne/residue.hpp"

namespace moduli::gimps {
namespace {

// A place is the residue's limbs, padded with zeros, and then their checksum plus the place's number plus 1.
std::size_t place_words(std::uint32_t exponent) { return detail::limb_count(exponent) + 1; }

}  // namespace

std::uint64_t ResidueStore::bytes(std::uint32_t exponent, std::uint64_t places) {
  return places * place_words(exponent) * sizeof(std::uint64_t);
}

ResidueStore::ResidueStore(const std::filesystem::path& path, std::uint32_t exponent, std::uint64_t places)
    : file_(path, O_RDWR | O_CREAT | O_NOFOLLOW), exponent_(exponent) {
  const std::uint64_t before = file_.size();
  if (before >= bytes(exponent, places)) return;
  try {
    file_.reserve(bytes(exponent, places));
  } catch (const std::system_error&) {
    file_.truncate(before);
    throw;
  }
}

void ResidueStore::put(std::uint64_t place, const mpz_class& residue) const {
  const std::span<const std::uint64_t> limbs = detail::limbs_of(residue);
  std::vector<std::uint64_t> rest(place_words(exponent_) - limbs.size());
  rest.back() = detail::checksum(limbs) + place + 1;
  file_.write_at(bytes(exponent_, place), std::as_bytes(limbs));
  file_.write_at(bytes(exponent_, place) + limbs.size_bytes(), std::as_bytes(std::span(rest)));
}

void ResidueStore::erase(std::uint64_t place) const { put(place, 0); }

std::optional<mpz_class> ResidueStore::find(std::uint64_t place) const {
  const std::size_t count = place_words(exponent_);
  mpz_class residue;
  const std::span words(mpz_limbs_write(residue.get_mpz_t(), static_cast<mp_size_t>(count)), count);
  if (!file_.read_at(bytes(exponent_, place), std::as_writable_bytes(words))) return std::nullopt;
  const std::uint64_t stored = words.back();
  mpz_limbs_finish(residue.get_mpz_t(), static_cast<mp_size_t>(count - 1));
  if (residue == 0 || stored != detail::checksum(residue) + place + 1) return std::nullopt;
  return residue;
}

mpz_class ResidueStore::at(std::uint64_t place) const {
  std::optional<mpz_class> residue = find(place);
  if (!residue) throw std::runtime_error(file_.path().string() + " has just been damaged: run the job again");
  return std::move(*residue);
}

}  // namespace moduli::gimps
