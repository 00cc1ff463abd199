// Arithmetic on arrays, element by element. Operands and moduli broadcast to the output's shape, and the
// output may overlap them. A call that throws has written nothing.
#pragma once

#include <vector>

#include "moduli/view.hpp"

namespace moduli {

void mod(const View& a, const Output& out, const Moduli& m, const Placement& where = {});
void addmod(const View& a, const View& b, const Output& out, const Moduli& m, const Placement& where = {});
void submod(const View& a, const View& b, const Output& out, const Moduli& m, const Placement& where = {});
void mulmod(const View& a, const View& b, const Output& out, const Moduli& m, const Placement& where = {});
/// a b + c
void mul_add(const View& a, const View& b, const View& c, const Output& out, const Moduli& m,
             const Placement& where = {});

/// 0^0 is 1. A negative exponent needs an inverse.
void powmod(const View& a, const View& e, const Output& out, const Moduli& m, const Placement& where = {});
void powmod(const View& a, LongExponent e, const Output& out, const Moduli& m, const Placement& where = {});

/// A std::domain_error names the first element that has no inverse.
void invmod(const View& a, const Output& out, const Moduli& m, const Placement& where = {});

/// The smaller root modulo a prime. A std::domain_error names the first element that has none.
void sqrtmod(const View& a, const Output& out, const Moduli& p, const Placement& where = {});

/// 1 or 0: proven below 2^64, and a Baillie-PSW probable prime above.
void is_prime(const View& n, const Output& out, const Placement& where = {});

/// Over each axis that the output lacks, or has with size 1. The moduli broadcast to the output's shape.
void sum(const View& a, const Output& out, const Moduli& m, const Placement& where = {});
void prod(const View& a, const Output& out, const Moduli& m, const Placement& where = {});
/// Over all of it. These wait for a GPU.
u128 sum(const View& a, AnyModulus m, const Placement& where = {});
u128 prod(const View& a, AnyModulus m, const Placement& where = {});

/// The least numbers that are residues[i] modulo moduli[i], with i along the first axis. The moduli may share
/// factors if the residues agree, and their least common multiple is at most 2^128.
void crt(const View& residues, const std::vector<AnyModulus>& moduli, const Output& out,
         const Placement& where = {});

/// Sets m.bound, or throws if a modulus is below 1. Calls that share an array of moduli then skip that check,
/// which waits for a GPU.
Moduli checked(const Moduli& m, Stream stream = nullptr);

}  // namespace moduli
