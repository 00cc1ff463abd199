// Checks a fill's arguments, and hands a back end an output with no gaps.
#include "arrays/site.hpp"
#include "random/draws.hpp"

namespace moduli::detail {
namespace {

/// Runs work(job) into the output if it is a row of such values at the site, and else into a copy.
template <class Work>
void write_through(Site& site, const View& out, DrawJob job, const Work& work) {
  require_output(out, 0);
  job.count = out.shape.size();
  if (job.count == 0) return;
  const std::uint8_t bytes = with_draw(job.kind, [](auto kind) { return sizeof(DrawnType<kind>); });
  const bool is_direct = out.on_gpu == site.is_gpu() &&
                         (bytes == 4 ? is_row_of<std::uint32_t>(out) : is_row_of<std::uint64_t>(out));
  const View row = is_direct ? out : site.temporary(out.shape, {bytes, false});
  job.out = row.data;
  work(job);
  if (!is_direct) copy(row, out, site.placement());
}

template <class Engine>
void fill(random::State<Engine>& state, const View& out, Draw kind, const Placement& where,
          const IntegerRange& range = {}) {
  Site site(where, {&out});
  random::State<Engine> moving = state;  // An error leaves the caller's as it was.
  write_through(site, out, {kind, nullptr, 0, range}, [&](const DrawJob& job) {
    if (!site.is_gpu()) return cpu::draw(moving, job);
    if constexpr (MODULI_CUDA) cuda::draw(moving, job, site.device(), site.stream());
  });
  state = moving;
}

Draw uniform_for(const RealOutput& out) {
  return out.bits.element.bytes == 4 ? Draw::uniform_float : Draw::uniform_double;
}

void require_range(const View& out, i128 low, i128 high) {
  if (out.element.bytes > 8)
    throw std::invalid_argument("the output has 128 bits: use integers of at most 64");
  const auto most = static_cast<i128>(out.element.max());
  detail::require_range(low, high, out.element.is_signed ? -most - 1 : 0, most);
}

i128 bound_of(AnyInteger x) {
  const i128 size = detail::bound_of(x.magnitude());
  return x.is_negative() ? -size : size;
}

}  // namespace

template <class Engine>
void BulkDraws<Engine>::fill_raw(State& state, const Output& out, const Placement& where) {
  require_range(out, 0, Engine::least_raw + Engine::radix);
  fill(state, out, Draw::raw, where);
}

template <class Engine>
void BulkDraws<Engine>::fill_uniform(State& state, const RealOutput& out, const Placement& where) {
  fill(state, out.bits, uniform_for(out), where);
}

template <class Engine>
void BulkDraws<Engine>::fill_normal(State& state, const RealOutput& out, const Placement& where) {
  fill(state, out.bits, out.bits.element.bytes == 4 ? Draw::normal_float : Draw::normal_double, where);
}

template <class Engine>
void BulkDraws<Engine>::fill_integers(State& state, const Output& out, AnyInteger low, AnyInteger high,
                                      const Placement& where) {
  require_range(out, bound_of(low), bound_of(high));
  fill(state, out, out.element.bytes == 8 ? Draw::integer64 : Draw::integer32, where,
       IntegerRange::of(bound_of(low), bound_of(high), Engine::radix));
}

template <class Engine>
void BulkDraws<Engine>::fill_clrng_integers(State& state, const Output& out, int low, int high,
                                            const Placement& where) {
  if (out.element != Element::of<int>())
    throw std::invalid_argument("clRNG's integers are of type int: give an output of int32");
  require_range(out, low, i128{high} + 1);
  fill(state, out, Draw::clrng_integer, where,
       {static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(std::int64_t{high} - low + 1)});
}

template <class Engine>
void BulkDraws<Engine>::fill_across(State* states, std::size_t count, bool on_gpu, const RealOutput& out,
                                    const Placement& where) {
  if (count == 0 || out.bits.shape.size() % count != 0) {
    throw std::invalid_argument("the output has " + std::to_string(out.bits.shape.size()) +
                                " values: give the same number for each of the " + std::to_string(count) +
                                " states");
  }
  const View words(states, Element::of<std::uint32_t>(), on_gpu, Shape{count * sizeof(State) / 4}.packed(4));
  Site site(where, {&words, &out.bits});
  // A copy on the host, so that an interrupt leaves the states as they were.
  const View here = on_gpu ? words : site.copy_of(words);
  auto* first = reinterpret_cast<State*>(here.data);
  write_through(site, out.bits, {uniform_for(out), nullptr, 0}, [&](const DrawJob& job) {
    if (!site.is_gpu()) return cpu::draw_across<Engine>({first, count}, job);
    if constexpr (MODULI_CUDA) cuda::draw_across<Engine>({first, count}, job, site.device(), site.stream());
  });
  if (!on_gpu) copy(here, words, site.placement());
}

#define MODULI_INSTANTIATE(Engine) template struct BulkDraws<Engine>;
MODULI_FOR_EACH_ENGINE(MODULI_INSTANTIATE)

}  // namespace moduli::detail
