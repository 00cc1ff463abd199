// The functions of <moduli/core/ieee.hpp> on arrays. Operands broadcast to the output's shape, and the output
// may overlap them. The work is in double if any array operand is, and a floating output has that type.
#pragma once

#include "moduli/core/ieee.hpp"
#include "moduli/reals.hpp"

namespace moduli::ieee {

void fmod(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where = {});
void floor_mod(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where = {});
void remainder(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where = {});
/// The quotients are 32-bit signed integers.
void remquo(const Reals& x, const Reals& y, const RealOutput& out, const Output& quotient,
            const Placement& where = {});
void fdim(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where = {});

void modf(const Reals& x, const RealOutput& fraction, const RealOutput& whole, const Placement& where = {});
void trunc(const Reals& x, const RealOutput& out, const Placement& where = {});
void floor(const Reals& x, const RealOutput& out, const Placement& where = {});
void ceil(const Reals& x, const RealOutput& out, const Placement& where = {});
void round(const Reals& x, const RealOutput& out, const Placement& where = {});
void rint(const Reals& x, const RealOutput& out, const Placement& where = {});
void nearbyint(const Reals& x, const RealOutput& out, const Placement& where = {});

// These four write 64-bit signed integers.
void lrint(const Reals& x, const Output& out, const Placement& where = {});
void llrint(const Reals& x, const Output& out, const Placement& where = {});
void lround(const Reals& x, const Output& out, const Placement& where = {});
void llround(const Reals& x, const Output& out, const Placement& where = {});

}  // namespace moduli::ieee
