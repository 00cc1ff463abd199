// Files of numbers, in and out. The format is in docs/cli.md.
#pragma once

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

/// Numbers from -2^127 to 2^127 - 1.
std::vector<i128> read_integers(const std::string& path);

/// One a line; or under --json one object: the fields, and then "values". Neither list is empty.
template <Word T>
void print_numbers(const std::vector<T>& values, bool json, const Fields& fields);
void print_numbers(const WideIntegers& values, bool json, const Fields& fields);

}  // namespace moduli::cli
