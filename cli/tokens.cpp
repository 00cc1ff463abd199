#include "cli/tokens.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "cli/output.hpp"
#include "platform/memory.hpp"

namespace moduli::cli {
namespace {

// Small enough to stay in the cache between the read and the scan.
constexpr std::size_t block_bytes = std::size_t{1} << 16;
// Room for a last newline, and for reading eight bytes at a time.
constexpr std::size_t padding = 16;

constexpr std::array<Mark, 256> ascii_marks = [] {
  std::array<Mark, 256> marks{};
  for (const unsigned char c : std::string_view(" \t\v\f;[](){}")) marks[c] = Mark::space;
  marks[','] = Mark::comma;
  marks['"'] = Mark::quote;
  marks['\''] = Mark::apostrophe;
  marks['#'] = Mark::comment;
  marks['\n'] = Mark::newline;
  marks['\r'] = Mark::cr;
  marks[0] = Mark::nul;
  return marks;
}();

struct Spelling {
  Mark mark;
  std::size_t bytes;
};

Spelling unicode_mark_at(const char* text) {
  const std::string_view three(text, 3);
  if (three.starts_with("\u00A0")) return {Mark::thin_space, 2};
  if ((three >= "\u2000" && three <= "\u200B") || three == "\u202F" || three == "\u3000" ||
      three == "\uFEFF") {
    return {Mark::thin_space, 3};
  }
  if (three == "\u2018" || three == "\u2019") return {Mark::apostrophe, 3};
  if (three == "\u201C" || three == "\u201D") return {Mark::quote, 3};
  return {Mark::none, 1};
}

// A spreadsheet's failed cell would otherwise start a comment, and hide the rest of its row.
bool is_failed_cell(const char* text) {
  constexpr std::array<std::string_view, 8> cells = {"#DIV/0!", "#N/A",  "#NAME?",  "#NULL!",
                                                     "#NUM!",   "#REF!", "#SPILL!", "#VALUE!"};
  return std::ranges::any_of(cells,
                             [text](auto cell) { return std::string_view(text, cell.size()) == cell; });
}

Spelling mark_at(const char* text) {
  const auto byte = static_cast<unsigned char>(*text);
  return byte < 0x80 ? Spelling{ascii_marks[byte], 1} : unicode_mark_at(text);
}

[[noreturn]] void fail_to_read(const std::string& name) {
  throw std::invalid_argument("cannot read " + name + ": " + std::strerror(errno) +
                              ". Use a file of numbers, or - for standard input");
}

}  // namespace

void Tokens::Close::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

Tokens::Tokens(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb")) {
  if (!file_) fail_to_read(name_);
}

bool Tokens::refill() {
  std::copy_n(buffer_.data() + end_, filled_ - end_, buffer_.data());
  filled_ -= end_;
  position_ = end_ = 0;
  while (end_ == 0 && std::feof(file_.get()) == 0) {
    const std::size_t wanted = std::max(block_bytes, filled_);
    detail::require_host_memory(u128{filled_} * 8, "a word of " + name_);
    buffer_.resize(filled_ + wanted + padding);
    filled_ += std::fread(&buffer_[filled_], 1, wanted, file_.get());
    if (std::ferror(file_.get()) != 0) fail_to_read(name_);
    if (std::feof(file_.get()) != 0) buffer_[filled_++] = '\n';
    end_ = filled_;
    const auto last_mark = [this] { return ascii_marks[static_cast<unsigned char>(buffer_[end_ - 1])]; };
    while (end_ > 0 && last_mark() == Mark::none) --end_;
    // A last # waits for the word after it.
    if (end_ > 0 && last_mark() == Mark::comment) {
      --end_;
      while (end_ > 0 && last_mark() == Mark::none) --end_;
    }
  }
  return end_ != 0;
}

inline void Tokens::pass(Mark mark) {
  if (mark == Mark::newline || mark == Mark::cr) {
    line_ += mark == Mark::newline && last_mark_ == Mark::cr ? 0 : 1;
    in_comment_ = false;
  } else if (mark == Mark::comment) {
    if (!in_comment_ && is_failed_cell(&buffer_[position_])) {
      throw std::invalid_argument(name_ + ", line " + std::to_string(line_) +
                                  ": a cell holds a spreadsheet's error: mend it and save again");
    }
    in_comment_ = true;
  } else if (mark == Mark::nul) {
    throw std::invalid_argument(name_ + " is binary or UTF-16: save it as plain text in UTF-8");
  }
  last_mark_ = mark;
}

Token Tokens::next() {
  std::size_t marks = 0;
  for (;; ++marks) {
    if (position_ == end_ && !refill()) return {};
    const Spelling found = mark_at(&buffer_[position_]);
    if (found.mark == Mark::none && !in_comment_) break;
    pass(found.mark);
    position_ += found.bytes;
  }
  const char* const start = &buffer_[position_];
  const char* stop = start + 1;
  while (eight_digits_at(stop)) stop += 8;
  while (mark_at(stop).mark == Mark::none) ++stop;
  const Token token{{start, stop}, last_mark_, mark_at(stop).mark, marks == 1};
  if (token.after == Mark::nul) pass(Mark::nul);
  position_ += token.text.size();
  last_mark_ = Mark::none;
  return token;
}

}  // namespace moduli::cli
