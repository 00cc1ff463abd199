// Splits a file into words, a block at a time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace moduli::cli {

/// What ends a word. A thin space is any beyond ASCII.
enum class Mark : unsigned char {
  none,
  space,
  thin_space,
  comma,
  quote,
  apostrophe,
  comment,
  newline,
  cr,
  nul
};

struct Token {
  std::string_view text;  ///< Valid until the next token.
  Mark before;            ///< The marks on either side.
  Mark after;
  bool adjoins_last;  ///< Only `before` stands between the last token and this one.
};

/// The value of the next eight characters, if all are digits.
inline std::optional<std::uint32_t> eight_digits_at(const char* text) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::uint64_t x = 0;
  std::memcpy(&x, text, sizeof x);
  x -= ones * '0';
  // A byte above 9 has its top bit set in one of the two terms.
  if (((x | (x + ones * (0x7F - 9))) & ones * 0x80) != 0) return std::nullopt;
  // Neighbours join into pairs, then fours, then all eight.
  x = (x * 10 + (x >> 8)) & 0x00FF00FF00FF00FF;
  x = (x * 100 + (x >> 16)) & 0x0000FFFF0000FFFF;
  return static_cast<std::uint32_t>(x * 10'000 + (x >> 32));
}

class Tokens {
 public:
  /// "-" is standard input.
  explicit Tokens(const std::string& path);

  /// The text is empty at the end of the file.
  Token next();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Of the last token, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  struct Close {
    void operator()(std::FILE* file) const;
  };

  bool refill();
  void pass(Mark mark);

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  std::vector<char> buffer_;
  std::size_t filled_ = 0;
  std::size_t position_ = 0;
  std::size_t end_ = 0;  // Just past a mark, so that no word is cut.
  std::size_t line_ = 1;
  Mark last_mark_ = Mark::none;
  bool in_comment_ = false;
};

}  // namespace moduli::cli
