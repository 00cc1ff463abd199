// The public names of the floating array calls.
#include "ieee/job.hpp"
#include "moduli/angles.hpp"
#include "moduli/ieee.hpp"

namespace moduli {

using detail::RealFunction;

void ieee::fmod(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where) {
  apply(RealFunction::fmod, {&x.bits, &y.bits}, {&out.bits}, where);
}

void ieee::floor_mod(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where) {
  apply(RealFunction::floor_mod, {&x.bits, &y.bits}, {&out.bits}, where);
}

void ieee::remainder(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where) {
  apply(RealFunction::remainder, {&x.bits, &y.bits}, {&out.bits}, where);
}

void ieee::remquo(const Reals& x, const Reals& y, const RealOutput& out, const Output& quotient,
                  const Placement& where) {
  apply(RealFunction::remquo, {&x.bits, &y.bits}, {&out.bits, &quotient}, where);
}

void ieee::fdim(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where) {
  apply(RealFunction::fdim, {&x.bits, &y.bits}, {&out.bits}, where);
}

void ieee::modf(const Reals& x, const RealOutput& fraction, const RealOutput& whole, const Placement& where) {
  apply(RealFunction::modf, {&x.bits}, {&fraction.bits, &whole.bits}, where);
}

void ieee::trunc(const Reals& x, const RealOutput& out, const Placement& where) {
  apply(RealFunction::trunc, {&x.bits}, {&out.bits}, where);
}

void ieee::floor(const Reals& x, const RealOutput& out, const Placement& where) {
  apply(RealFunction::floor, {&x.bits}, {&out.bits}, where);
}

void ieee::ceil(const Reals& x, const RealOutput& out, const Placement& where) {
  apply(RealFunction::ceil, {&x.bits}, {&out.bits}, where);
}

void ieee::round(const Reals& x, const RealOutput& out, const Placement& where) {
  apply(RealFunction::round, {&x.bits}, {&out.bits}, where);
}

void ieee::rint(const Reals& x, const RealOutput& out, const Placement& where) {
  apply(RealFunction::rint, {&x.bits}, {&out.bits}, where);
}

void ieee::nearbyint(const Reals& x, const RealOutput& out, const Placement& where) {
  apply(RealFunction::rint, {&x.bits}, {&out.bits}, where);
}

void ieee::lrint(const Reals& x, const Output& out, const Placement& where) {
  apply(RealFunction::lrint, {&x.bits}, {&out}, where);
}

void ieee::llrint(const Reals& x, const Output& out, const Placement& where) {
  apply(RealFunction::lrint, {&x.bits}, {&out}, where);
}

void ieee::lround(const Reals& x, const Output& out, const Placement& where) {
  apply(RealFunction::lround, {&x.bits}, {&out}, where);
}

void ieee::llround(const Reals& x, const Output& out, const Placement& where) {
  apply(RealFunction::lround, {&x.bits}, {&out}, where);
}

void angles::phi(const Reals& x, const Reals& y, const RealOutput& out, const Placement& where) {
  apply(RealFunction::phi, {&x.bits, &y.bits}, {&out.bits}, where);
}

void angles::wrap(const Reals& x, const RealOutput& out, const Placement& where) {
  apply(RealFunction::wrap, {&x.bits}, {&out.bits}, where);
}

void angles::delta_phi(const Reals& a, const Reals& b, const RealOutput& out, const Placement& where) {
  apply(RealFunction::delta_phi, {&a.bits, &b.bits}, {&out.bits}, where);
}

void angles::signed_angle(const Reals& x1, const Reals& y1, const Reals& x2, const Reals& y2,
                          const RealOutput& out, const Placement& where) {
  apply(RealFunction::signed_angle, {&x1.bits, &y1.bits, &x2.bits, &y2.bits}, {&out.bits}, where);
}

void angles::delta_r(const Reals& eta1, const Reals& phi1, const Reals& eta2, const Reals& phi2,
                     const RealOutput& out, const Placement& where) {
  apply(RealFunction::delta_r, {&eta1.bits, &phi1.bits, &eta2.bits, &phi2.bits}, {&out.bits}, where);
}

}  // namespace moduli
