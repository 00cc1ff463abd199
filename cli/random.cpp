#include <charconv>
#include <csignal>
#include <sstream>

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/print_lines.hpp"
#include "random/any.hpp"

namespace moduli::cli {
namespace {

constexpr std::uint64_t default_count = 10;
constexpr std::size_t values_at_once = 1 << 18;

/// Words may be set apart as in a list of R or Python.
std::vector<std::int64_t> parse_words(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return std::string_view(",;[]()").find(c) != std::string_view::npos; }, ' ');
  std::istringstream list(text);
  std::vector<std::int64_t> words;
  for (std::string item; list >> item;) {
    const mpz_class word = parse_number(item, "--state");
    words.push_back(word.fits_slong_p() ? word.get_si() : INT64_MAX);
  }
  return words;
}

AnyInteger integer_of(const Arguments& arguments, const std::string& name) {
  const std::optional<i128> number = to_i128(parse_number(arguments.text(name), name));
  if (!number) throw std::invalid_argument(name + " is too large");
  return *number;
}

detail::AnyGenerator starting_generator(const Arguments& arguments) {
  const std::string name = arguments.text("GENERATOR");
  const auto seed = arguments.has("--seed") ? std::optional(integer_of(arguments, "--seed")) : std::nullopt;
  if (!arguments.has("--state")) return detail::make_generator(name, std::nullopt, seed);
  std::string text;
  for (const std::string& part : arguments.given.at("--state")) text += part + ' ';
  if (!text.starts_with("moduli") || seed) return detail::make_generator(name, parse_words(text), seed);
  return std::visit([&]<class G>(const G& /*kind*/) -> detail::AnyGenerator { return random::load<G>(text); },
                    detail::make_generator(name, std::nullopt, std::nullopt));
}

template <class G>
void move_to_start(G& generator, const Arguments& arguments) {
  const auto index = [&](const std::string& name) {
    return parse_bounded(arguments.text(name), name, 0, ~u128{0});
  };
  if (arguments.has("--stream")) generator = generator.stream(index("--stream"));
  if (arguments.has("--substream")) generator = generator.substream(index("--substream"));
  if (!arguments.has("--skip")) return;
  const mpz_class skip = parse_number(arguments.text("--skip"), "--skip");
  if (mpz_size(skip.get_mpz_t()) > 16)
    throw std::invalid_argument("--skip is far past the period: use less than 2^1024");
  generator.jump(detail::long_jump<detail::EngineOf<G>>(
      {{mpz_limbs_read(skip.get_mpz_t()), mpz_size(skip.get_mpz_t())}, skip < 0}));
}

/// Prints what fill(values) writes, a stretch at a time.
template <class T, class Fill>
void print_draws(std::uint64_t count, bool binary, bool json, const Fill& fill) {
  std::vector<T> values;
  for (; count > 0; count -= values.size()) {
    values.resize(std::min<std::uint64_t>(count, values_at_once));
    fill(values);
    if (binary) {
      write_output({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
      continue;
    }
    print_lines(values.size(), [&](std::string& text, std::size_t i) {
      char digits[32];
      text += json ? "{\"value\": " : "";
      text.append(digits, std::to_chars(digits, std::end(digits), values[i]).ptr);
      text += json ? "}\n" : "\n";
    });
  }
}

template <class G>
void print(G& generator, const Arguments& arguments) {
  const std::string format = arguments.text("--format");
  const bool binary = format == "binary";
  if (binary && arguments.json)
    throw std::invalid_argument("binary output is not JSON: drop --json, or use --format raw");
  const std::uint64_t count = arguments.has("--count") ? arguments.number("--count", 0, UINT64_MAX)
                              : binary                 ? UINT64_MAX
                                                       : default_count;
  const Device device = arguments.device_or_cpu();
  if (format == "state") {
    print_result(arguments.json, {{"state", random::to_string(generator)}, {"saved", save(generator)}},
                 save(generator));
  } else if (format == "uniform" || format == "normal") {
    print_draws<double>(count, false, arguments.json, [&](auto& values) {
      format == "normal" ? generator.fill_normal(values, device) : generator.fill_uniform(values, device);
    });
  } else {
    print_draws<std::uint32_t>(count, binary, arguments.json, [&](auto& values) {
      binary ? generator.fill_integers(values, 0, std::int64_t{1} << 32, device)
             : generator.fill_raw(values, device);
    });
  }
}

void run(const Arguments& arguments) {
  detail::AnyGenerator any = starting_generator(arguments);
  std::signal(SIGPIPE, SIG_IGN);
  try {
    std::visit([&](auto& generator) { move_to_start(generator, arguments), print(generator, arguments); },
               any);
  } catch (const std::system_error& error) {
    // A reader that has had enough is no fault.
    if (error.code() != std::errc::broken_pipe) throw;
  }
}

}  // namespace

Command random_command() {
  using enum Option::Count;
  return {
      "random",
      "Draws from a random stream",
      {{"GENERATOR", required, "The generator", "", {"mrg32k3a", "mrg31k3p", "lfsr113", "philox"}},
       {"--state", any_number, "The seed's words, or what --format state printed (default: clRNG's)", "WORD"},
       {"--seed", optional, "A number to make the state from; for mrg32k3a, as R's set.seed does", "S"},
       {"--stream", optional, "The stream, counted from the seed", "I"},
       {"--substream", optional, "The substream, counted from the stream's start", "J"},
       {"--skip", optional, "Raw draws to skip after that; it may be negative", "N"},
       {"--count", optional, "Values to print (default: 10, or for binary no end)", "N"},
       {"--format",
        optional,
        "binary is uniform 32-bit words, and state draws nothing (default: raw)",
        "FORMAT",
        {"raw", "uniform", "normal", "binary", "state"}}},
      {"mrg32k3a --stream 2 --count 4 --format uniform", "philox --seed 7 --format binary | RNG_test stdin32",
       "lfsr113 --skip 2^100 --format state"},
      run};
}

}  // namespace moduli::cli
