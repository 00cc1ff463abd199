// Files of numbers, in and out. The format is in docs/cli.md.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/output.hpp"
#include "moduli/convolve.hpp"
#include "moduli/core.hpp"

namespace moduli::cli {

/// Numbers of any size and sign, reduced. T holds the modulus's residues.
template <Word T>
std::vector<T> read_residues(const std::string& path, const Modulus<u128>& modulus);

/// From a file's count of numbers, how many in a row share a modulus. It throws if the count does not fit.
using RunLength = std::function<std::size_t(std::size_t count)>;

/// Runs of numbers take the moduli in turn.
template <Word T>
std::vector<T> read_residues(const std::string& path, const std::vector<u128>& moduli,
                             const RunLength& run_length);

/// Numbers from -2^127 to 2^127 - 1.
std::vector<i128> read_integers(const std::string& path);

/// A number outside the bounds is an error that names its line.
std::vector<std::uint32_t> read_bounded(const std::string& path, std::uint32_t least, std::uint32_t most);

/// Of a file that holds exactly one.
mpz_class read_one_number(const std::string& path);

/// Reads both operands and passes them to `multiply`. One that is named twice is read once, as a pipe must
/// be.
template <class Read, class Multiply>
auto product_of(const std::string& first, const std::string& second, const Read& read,
                const Multiply& multiply) {
  const auto a = read(first);
  return first == second ? multiply(a, a) : multiply(a, read(second));
}

/// One a line; or under --json one object: the fields, and then "values". Neither list is empty.
template <Word T>
void print_numbers(const std::vector<T>& values, bool json, const Fields& fields);
void print_numbers(const WideIntegers& values, bool json, const Fields& fields);

}  // namespace moduli::cli
