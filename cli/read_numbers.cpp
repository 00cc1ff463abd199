#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "cli/number.hpp"
#include "cli/number_file.hpp"
#include "cli/tokens.hpp"
#include "platform/memory.hpp"

namespace moduli::cli {
namespace {

constexpr std::size_t most_lines_named = 10;
// So many digits always fit an i128.
constexpr std::size_t most_short_digits = 38;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Words such as 1.5 and $3 count: they must be refused, not skipped as a heading.
bool looks_like_number(std::string_view word) {
  const auto* first = std::find_if(word.begin(), word.end(), [](unsigned char c) { return std::isalnum(c); });
  return first != word.end() && is_digit(*first);
}

// The quick way, for the plain decimals that fill large files. False for anything else.
bool parse_short_decimal(std::string_view word, i128& value) {
  const bool negative = word.front() == '-';
  word.remove_prefix(negative ? 1 : 0);
  if (word.empty() || word.size() > most_short_digits) return false;
  std::uint64_t head = 0;
  for (; word.size() % 8 != 0; word.remove_prefix(1)) {
    if (!is_digit(word.front())) return false;
    head = 10 * head + (word.front() - '0');
  }
  u128 magnitude = head;
  for (; !word.empty(); word.remove_prefix(8)) {
    const auto eight = eight_digits_at(word.data());
    if (!eight) return false;
    magnitude = magnitude * 100'000'000 + *eight;
  }
  value = static_cast<i128>(negative ? -magnitude : magnitude);
  return true;
}

// Watches for words that together look like one number with thousands separators.
class DigitGroups {
 public:
  /// The number as written, if this token shows it to be one; else empty.
  std::string_view add(const Token& token) {
    const std::string_view word = token.text;
    if (groups_ > 0 && token.adjoins_last && word.size() == 3 && is_group(word) && groups_ < most_groups &&
        (token.before == Mark::comma || never_a_list(token.before))) {
      ++groups_;
      written_ += token.before == Mark::comma ? ',' : token.before == Mark::apostrophe ? '\'' : ' ';
      written_ += word;
      const bool suspect = never_a_list(token.before) || word[0] == '0' || (quoted_ && is_quote(token.after));
      return suspect ? written_ : std::string_view();
    }
    const std::string_view digits = word.substr(word[0] == '-' || word[0] == '+' ? 1 : 0);
    groups_ = is_group(digits) && digits[0] != '0' ? 1 : 0;
    if (groups_ > 0) written_ = word;
    quoted_ = is_quote(token.before);
    return {};
  }

 private:
  // Those of 2^128. A longer run is a list.
  static constexpr int most_groups = 13;

  static bool is_group(std::string_view word) {
    return !word.empty() && word.size() <= 3 && std::all_of(word.begin(), word.end(), is_digit);
  }
  static bool is_quote(Mark mark) { return mark == Mark::quote || mark == Mark::apostrophe; }
  static bool never_a_list(Mark mark) { return mark == Mark::apostrophe || mark == Mark::thin_space; }

  int groups_ = 0;
  bool quoted_ = false;
  std::string written_;
};

std::string place(const Tokens& tokens, std::size_t line) {
  return tokens.name() + ", line " + std::to_string(line);
}

// Passes the leading lines that have no number, and returns the first number.
Token first_number(Tokens& tokens) {
  std::size_t skipped = 0;
  for (Token token = tokens.next(); !token.text.empty(); ++skipped) {
    if (looks_like_number(token.text)) return token;
    const std::size_t line = tokens.line();
    const std::string first_word(token.text);
    std::string words;
    for (; !token.text.empty() && tokens.line() == line; token = tokens.next()) {
      if (looks_like_number(token.text)) {
        throw std::invalid_argument(
            place(tokens, line) + ": " + quote(first_word) +
            " is not a number, but the line has one: remove the text, or start it with #");
      }
      if (words.size() < 100) words.append(words.empty() ? "" : " ").append(token.text);
    }
    if (skipped < most_lines_named) {
      warn(place(tokens, line) + ": skipped " + quote(words) + ", which has no number");
    }
    if (skipped == most_lines_named) {
      warn(place(tokens, line) + ": skipped, as is all before the first number");
    }
  }
  throw std::invalid_argument(tokens.name() +
                              " has no numbers: use integers, with spaces, commas or lines between");
}

constexpr auto any_value = [](i128 /*value*/) { return true; };

// from_short takes an i128 that `suits`; from_long takes any other number, and its place in the file.
template <class T, class FromShort, class FromLong, class Suits = decltype(any_value)>
std::vector<T> read(const std::string& path, const FromShort& from_short, const FromLong& from_long,
                    const Suits& suits = any_value) {
  Tokens tokens(path);
  DigitGroups groups;
  std::vector<T> values;
  for (Token token = first_number(tokens); !token.text.empty(); token = tokens.next()) {
    if (const std::string_view written = groups.add(token); !written.empty()) {
      throw std::invalid_argument(
          place(tokens, tokens.line()) + ": " + quote(written) +
          " looks like a number with a thousands separator: remove the separator, or put a "
          "plain space between the numbers");
    }
    if (values.size() == values.capacity()) {
      if (values.size() >= max_transform_length) {
        throw std::invalid_argument(tokens.name() + " is too long: use at most 2^30 numbers");
      }
      detail::require_host_memory(u128{values.size()} * 3 * sizeof(T), "reading " + tokens.name());
    }
    if (i128 value = 0; parse_short_decimal(token.text, value) && suits(value)) {
      values.push_back(from_short(value));
    } else {
      const std::string where = place(tokens, tokens.line());
      values.push_back(from_long(parse_number(token.text, where), where));
    }
  }
  return values;
}

}  // namespace

template <Word T>
std::vector<T> read_residues(const std::string& path, const Modulus<u128>& modulus) {
  const Modulus<T> narrow = AnyModulus(modulus).in_words<T>();
  return read<T>(
      path, [&](i128 x) { return narrow.add(x, 0); },
      [&](const mpz_class& x, const std::string& /*where*/) { return static_cast<T>(reduce(x, modulus)); });
}

template std::vector<std::uint32_t> read_residues(const std::string&, const Modulus<u128>&);
template std::vector<std::uint64_t> read_residues(const std::string&, const Modulus<u128>&);
template std::vector<u128> read_residues(const std::string&, const Modulus<u128>&);

template <Word T>
std::vector<T> read_residues(const std::string& path, const std::vector<u128>& moduli,
                             const RunLength& run_length) {
  if (moduli.size() == 1) {
    std::vector<T> values = read_residues<T>(path, Modulus(moduli.front()));
    run_length(values.size());
    return values;
  }
  // A number's modulus is known only at the file's end. Till then a long one waits aside, reduced by them
  // all.
  mpz_class product = 1;
  for (const u128 m : moduli) product *= from_word(m);
  constexpr auto aside = static_cast<i128>(u128{1} << 127);  // It has more digits than a short number.
  std::vector<mpz_class> long_numbers;
  const std::vector<i128> numbers = read<i128>(
      path, [](i128 x) { return x; },
      [&](const mpz_class& x, const std::string& /*where*/) {
        long_numbers.emplace_back(x % product);
        return aside;
      });
  const std::size_t run = run_length(numbers.size());
  const std::vector<Modulus<u128>> each(moduli.begin(), moduli.end());
  detail::require_host_memory(u128{numbers.size()} * sizeof(T), "the residues");
  std::vector<T> values(numbers.size());
  auto next_long = long_numbers.begin();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Modulus<u128>& m = each[i / run % each.size()];
    values[i] = static_cast<T>(numbers[i] == aside ? reduce(*next_long++, m) : m.add(numbers[i], 0));
  }
  return values;
}

template std::vector<std::uint32_t> read_residues(const std::string&, const std::vector<u128>&,
                                                  const RunLength&);
template std::vector<std::uint64_t> read_residues(const std::string&, const std::vector<u128>&,
                                                  const RunLength&);
template std::vector<u128> read_residues(const std::string&, const std::vector<u128>&, const RunLength&);

std::vector<i128> read_integers(const std::string& path) {
  const auto from_long = [](const mpz_class& x, const std::string& where) {
    if (const std::optional<i128> value = to_i128(x)) return *value;
    throw std::invalid_argument(where + ": too large for an exact product: use -2^127 to 2^127-1, or --mod");
  };
  return read<i128>(
      path, [](i128 x) { return x; }, from_long);
}

std::vector<std::uint32_t> read_bounded(const std::string& path, std::uint32_t least, std::uint32_t most) {
  const auto from_long = [&](const mpz_class& x, const std::string& where) {
    return static_cast<std::uint32_t>(parse_bounded(x.get_str(), where, least, most));
  };
  return read<std::uint32_t>(
      path, [](i128 x) { return static_cast<std::uint32_t>(x); }, from_long,
      [&](i128 x) { return x >= least && x <= most; });
}

mpz_class read_one_number(const std::string& path) {
  Tokens tokens(path);
  const Token token = first_number(tokens);
  mpz_class value = parse_number(token.text, place(tokens, tokens.line()));
  if (const Token second = tokens.next(); !second.text.empty()) {
    throw std::invalid_argument(place(tokens, tokens.line()) + ": " + quote(second.text) +
                                " follows the number: use a file of one number, with no separators in it");
  }
  return value;
}

}  // namespace moduli::cli
