// The pivots of a few columns: the one step of an elimination that is no matrix product. It runs on the host.
#pragma once

#include <vector>

#include "arrays/site.hpp"

namespace moduli::detail {

class Panel {
 public:
  /// Takes the first rows that are independent, of a matrix of residues on any device.
  Panel(const View& columns, const Modulus<u128>& prime, Stream stream);

  /// In increasing order.
  [[nodiscard]] const std::vector<std::size_t>& rows() const { return rows_; }
  /// Times those rows, it gives their reduced echelon form, with each row at the index of its pivot's column.
  [[nodiscard]] View transform() const { return basis_.slice(1, width_, rows_.size()); }
  /// Of those rows, if there are as many as there are columns.
  [[nodiscard]] u128 determinant() const { return determinant_; }

 private:
  void take_pivot(const View& candidates, std::size_t index, std::size_t column);
  void clear_column(const View& rows, const View& pivot_row, std::size_t column);

  Modulus<u128> prime_;
  Site host_{Device::cpu(), nullptr};
  std::size_t width_;
  Element word_;
  View basis_;  // The echelon form beside the transform.
  View factors_;
  std::vector<std::size_t> rows_;
  std::vector<std::size_t> columns_;
  u128 determinant_ = 1;
};

}  // namespace moduli::detail
