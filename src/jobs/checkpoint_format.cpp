#include "jobs/checkpoint_format.hpp"

#include <bit>
#include <stdexcept>
#include <string_view>

#include "mersenne/residue.hpp"
#include "moduli/core/modulus.hpp"
#include "platform/memory.hpp"

namespace moduli::detail {
namespace {

static_assert(std::endian::native == std::endian::little);

using Words = std::span<const std::uint64_t>;

constexpr std::string_view signature = "moduli checkpoint ";
constexpr std::string_view this_version = "moduli checkpoint 1 ";

// Above three residues of the largest exponent.
constexpr std::uint64_t most_bytes = std::uint64_t{1} << 30;

std::string header_of(const std::string& job) {
  std::string line = std::string(this_version) + job;
  line.resize(line.size() / 8 * 8 + 7, ' ');
  return line + '\n';
}

}  // namespace

void write_checkpoint(AtomicFile& file, const std::string& job, const Snapshot& snapshot) {
  constexpr Modulus<std::uint64_t> m(checksum_prime);
  std::uint64_t sum = 0;
  std::uint64_t written = 0;
  const auto write = [&](Words words) {
    file.write(std::as_bytes(words));
    sum = m.mul_add(checksum(words), m.pow(2, 64 * written), sum);
    written += words.size();
  };
  const std::string header = header_of(job);
  std::vector<std::uint64_t> header_words(header.size() / 8);
  header.copy(reinterpret_cast<char*>(header_words.data()), header.size());
  write(header_words);
  snapshot([&write](const mpz_class& number) {
    write(std::array{limbs_of(number).size()});
    write(limbs_of(number));
  });
  write(std::array{sum});
}

std::optional<State> read_checkpoint(const File& file, const std::string& job) {
  const std::uint64_t size = file.size();
  if (size == 0 || size % 8 != 0 || size > most_bytes) return std::nullopt;
  const Buffer<std::uint64_t> buffer(size / 8);
  if (!file.read_at(0, std::as_writable_bytes(std::span(buffer.data(), buffer.size())))) return std::nullopt;
  Words words(buffer.data(), buffer.size() - 1);
  if (checksum(words) != buffer[words.size()]) return std::nullopt;

  const std::string_view text(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  if (text.starts_with(signature) && !text.starts_with(this_version)) {
    throw std::invalid_argument(file.path().string() +
                                " is from a later version of moduli: use that version, or another folder");
  }
  const std::string header = header_of(job);
  if (!text.starts_with(header)) return std::nullopt;
  State state;
  for (words = words.subspan(header.size() / 8); !words.empty(); words = words.subspan(1 + words[0])) {
    if (words[0] >= words.size()) return std::nullopt;
    state.push_back(from_limbs(words.subspan(1, words[0])));
  }
  return state;
}

}  // namespace moduli::detail
