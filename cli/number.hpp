// Numbers as users write them: 42, -7, 0xFF, 2^61-1, 119*2^23+1.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "moduli/core.hpp"

namespace moduli::cli {

/// `name` says in an error where the text came from.
mpz_class parse_number(std::string_view text, const std::string& name);
u128 parse_bounded(std::string_view text, const std::string& name, u128 least, u128 most);
/// From 1 to 2^128.
Modulus<u128> parse_modulus(std::string_view text, const std::string& name);
/// One or more, each below 2^128, with commas between.
std::vector<u128> parse_moduli(std::string_view text, const std::string& name);

std::vector<std::string> decimals(const std::vector<u128>& numbers);

/// With a message and status 2. GMP would abort, and cannot pass on an exception.
void exit_if_numbers_outgrow_memory();

mpz_class from_word(u128 x);
mpz_class to_mpz(const Modulus<u128>& modulus);
/// The low 128 bits of the magnitude.
u128 low_bits(const mpz_class& x);
/// Empty if it does not fit.
std::optional<i128> to_i128(const mpz_class& x);
u128 reduce(const mpz_class& x, const Modulus<u128>& modulus);

/// Calls body(T{}) with the narrowest word that holds the residues.
template <class Body>
void with_word_for(const Modulus<u128>& modulus, const Body& body) {
  if (modulus.max() <= UINT32_MAX) {
    body(std::uint32_t{});
  } else if (modulus.max() <= UINT64_MAX) {
    body(std::uint64_t{});
  } else {
    body(u128{});
  }
}

}  // namespace moduli::cli
