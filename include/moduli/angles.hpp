// The functions of <moduli/core/angles.hpp> on arrays, by the rules of <moduli/ieee.hpp>.
#pragma once

#include "moduli/core/angles.hpp"
#include "moduli/reals.hpp"

namespace moduli::angles {

void phi(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where = {});
void wrap(const Reals& x, const RealOutput& out, const Placement& where = {});
void delta_phi(const Reals& a, const Reals& b, const RealOutput& out, const Placement& where = {});
void signed_angle(const Reals& x1, const Reals& y1, const Reals& x2, const Reals& y2, const RealOutput& out,
                  const Placement& where = {});
void delta_r(const Reals& eta1, const Reals& phi1, const Reals& eta2, const Reals& phi2,
             const RealOutput& out, const Placement& where = {});

}  // namespace moduli::angles
