// Matrices modulo m. The last two axes are a matrix's rows and columns, and any before them are a batch,
// which broadcasts. An output may be flat, and may overlap the inputs.
#pragma once

#include "moduli/view.hpp"

namespace moduli {

/// As numpy.matmul: a vector is a row on the left and a column on the right. The moduli broadcast to the
/// output.
void matmul(const View& a, const View& b, const Output& out, const Moduli& m, const Placement& where = {});
Shape matmul_shape(const Shape& a, const Shape& b);

/// A negative exponent needs an inverse, and a prime modulus.
void matpow(const View& a, AnyInteger e, const Output& out, AnyModulus m, const Placement& where = {});
void matpow(const View& a, LongExponent e, const Output& out, AnyModulus m, const Placement& where = {});

// Modulo a prime. These wait for a GPU. A singular matrix in solve or matinv is a std::domain_error.

u128 det(const View& a, AnyModulus p, const Placement& where = {});
std::size_t rank(const View& a, AnyModulus p, const Placement& where = {});
/// One for each matrix of a batch.
void det(const View& a, const Output& out, AnyModulus p, const Placement& where = {});
void rank(const View& a, const Output& out, AnyModulus p, const Placement& where = {});

/// The x with a x = b, for a square a. b is one vector, or matrices.
void solve(const View& a, const View& b, const Output& out, AnyModulus p, const Placement& where = {});
void matinv(const View& a, const Output& out, AnyModulus p, const Placement& where = {});

}  // namespace moduli
