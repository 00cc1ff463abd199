#include "matrices/panel.hpp"

#include <cstring>

#include "matrices/product.hpp"
#include "moduli/arrays.hpp"

namespace moduli::detail {
namespace {

std::byte* place_in(const View& row, std::size_t column) { return row.data + column * row.element.bytes; }

u128 entry_of(const View& row, std::size_t column) {
  u128 value = 0;
  std::memcpy(&value, place_in(row, column), row.element.bytes);
  return value;
}

}  // namespace

Panel::Panel(const View& columns, const Modulus<u128>& prime, Stream stream)
    : prime_(prime),
      width_(columns.shape[1].size),
      word_(columns.element),
      basis_(host_.temporary({width_, 2 * width_}, word_)),
      factors_(host_.temporary({4 * width_}, word_)) {
  std::memset(basis_.data, 0, basis_.shape.size() * word_.bytes);
  const std::size_t height = columns.shape[0].size;
  const View room = host_.temporary({std::min(height, 4 * width_), 2 * width_}, word_);
  // The first rows are nearly always enough.
  for (std::size_t first = 0, count = 0; first < height && rows_.size() < width_; first += count) {
    count = std::min(height - first, first == 0 ? width_ : 4 * width_);
    const View candidates = room.slice(0, 0, count);
    std::memset(room.data, 0, candidates.shape.size() * word_.bytes);
    copy(columns.slice(0, first, count), candidates.slice(1, 0, width_), stream);
    if (!rows_.empty()) {
      Site scratch = Site(Device::cpu(), nullptr);
      multiply({scratch.copy_of(candidates.slice(1, 0, width_)), basis_, candidates, prime_, true}, host_);
    }
    for (std::size_t index = 0; index < count && rows_.size() < width_; ++index) {
      const View row = candidates.at(0, index);
      std::size_t column = 0;
      while (column < width_ && entry_of(row, column) == 0) ++column;
      if (column == width_) continue;
      take_pivot(candidates, index, column);
      rows_.push_back(first + index);
    }
  }
}

void Panel::take_pivot(const View& candidates, std::size_t index, std::size_t column) {
  const View row = candidates.at(0, index);
  *place_in(row, width_ + rows_.size()) = std::byte{1};
  const u128 pivot = entry_of(row, column);
  const auto inversions =
      std::ranges::count_if(columns_, [column](std::size_t other) { return other > column; });
  determinant_ = prime_.mul(determinant_, inversions % 2 == 0 ? pivot : prime_.neg(pivot));

  // Negated, so that adding its multiples clears the column.
  mulmod(row, prime_.neg(*prime_.inverse(pivot)), Output(row), prime_);
  if (!columns_.empty()) clear_column(basis_.slice(0, 0, std::ranges::max(columns_) + 1), row, column);
  clear_column(candidates.slice(0, index + 1, candidates.shape[0].size - index - 1), row, column);
  submod(0, row, Output(basis_.at(0, column)), prime_);
  columns_.push_back(column);
}

void Panel::clear_column(const View& rows, const View& pivot_row, std::size_t column) {
  const std::size_t count = rows.shape[0].size;
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(place_in(factors_, i), place_in(rows, column) + i * rows.shape[0].stride, word_.bytes);
  }
  mul_add(factors_.slice(0, 0, count).with_axis(0), pivot_row, rows, Output(rows), prime_);
}

}  // namespace moduli::detail
