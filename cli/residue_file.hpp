// A file of numbers as an array with a row for each of several moduli.
#pragma once

#include <algorithm>
#include <vector>

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/number_file.hpp"
#include "moduli/view.hpp"
#include "platform/memory.hpp"

namespace moduli::cli {

/// The sizes of a file's axes, outermost first.
struct Layout {
  std::size_t batch = 1;
  std::size_t moduli = 1;
  std::size_t length = 1;
  std::size_t columns = 1;
};

/// Fits --length and --columns, where given, to a file of `count` numbers.
Layout fit_layout(const Arguments& arguments, std::size_t moduli, std::size_t count);

/// In the file's order.
template <Word T>
struct Residues {
  Layout layout;
  std::vector<T> values;

  static Residues zeros(const Layout& layout) {
    const u128 count = u128{layout.batch} * layout.moduli * layout.length * layout.columns;
    detail::require_host_memory(count * sizeof(T), "the result");
    return {layout, std::vector<T>(static_cast<std::size_t>(count))};
  }

  /// Its axes are the batch, the columns, the moduli and the length, so a list of moduli broadcasts to it.
  Output polynomials() {
    const Shape sizes = {layout.batch, layout.moduli, layout.length, layout.columns};
    return Output(shaped(values, sizes).swapped(2, 3).swapped(1, 2));
  }
};

/// Reads FILE, and reduces each number by its own modulus. T holds the residues.
template <Word T>
Residues<T> read_residue_file(const Arguments& arguments, const std::vector<u128>& moduli) {
  Layout layout;
  std::vector<T> values = read_residues<T>(arguments.text("FILE"), moduli, [&](std::size_t count) {
    layout = fit_layout(arguments, moduli.size(), count);
    return layout.length * layout.columns;
  });
  return {layout, std::move(values)};
}

/// Calls body(T{}) with the narrowest word that holds the residues of all the moduli.
template <class Body>
void with_word_for(const std::vector<u128>& moduli, const Body& body) {
  with_word_for(Modulus(std::ranges::max(moduli)), body);
}

}  // namespace moduli::cli
