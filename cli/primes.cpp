#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/output.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::cli {
namespace {

void run(const Arguments& arguments) {
  const auto bits = static_cast<int>(arguments.number("--bits", 2, 128));
  const u128 length = arguments.has("--length")
                          ? parse_bounded(arguments.text("--length"), "--length", 1, u128{1} << 126)
                          : 1;
  const std::size_t count = arguments.has("--count") ? arguments.number("--count", 0, max_ntt_primes) : 1;
  for (const u128 prime : ntt_primes(bits, length, count)) {
    print_result(arguments.json, {{"prime", to_string(prime)}}, to_string(prime));
  }
}

}  // namespace

Command primes_command() {
  using enum Option::Count;
  return {"primes",
          "Primes that suit a transform, largest first",
          {{"--bits", required, "The size of each prime, from 2 to 128", "B"},
           {"--length", optional, "The transform's length: each prime is 1 mod 2N (default: 1)", "N"},
           {"--count", optional, "How many (default: 1)", "K"}},
          {"--bits 50 --length 65536 --count 4"},
          run};
}

}  // namespace moduli::cli
