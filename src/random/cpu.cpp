// Random fills on the CPU's threads.
#include "platform/memory.hpp"
#include "platform/rounding.hpp"
#include "platform/threads.hpp"
#include "random/kernels.hpp"

namespace moduli::detail::cpu {
namespace {

/// The tile fits the first cache, and its jumps take a tenth of its time.
constexpr std::size_t longest_run = 256;
constexpr std::size_t tile_size = tile_lanes * longest_run;
/// A tile's jumps take as long as so many single draws.
template <class Engine>
constexpr std::size_t fewest_for_vectors = std::is_same_v<Engine, Lfsr113Engine> ? 1200 : 160;
constexpr std::size_t cached_bytes = 1 << 20;  // A shorter output is not worth fetching.
constexpr std::size_t draws_per_task = 1 << 16;

template <class Engine>
class Drawer {
 public:
  using State = random::State<Engine>;

  /// Values first to end - 1 of the job, from the state before them, which moves on.
  template <Draw kind>
  void draw(State& state, const DrawJob& job, std::size_t first, std::size_t end) {
    const StandardRounding rounding;
    const std::size_t each = job.draws_each();
    const std::size_t value_bytes = sizeof(DrawnType<kind>);
    const std::size_t fetched = job.count * value_bytes > cached_bytes ? value_bytes / each : 0;
    while (first < end) {
      const State start = state;
      auto* out = static_cast<DrawnType<kind>*>(job.out) + first;
      const std::size_t count = draw_raw(state, (end - first) * each, each, {out, fetched}) / each;
      convert<kind>(start, job, out, count);
      first += count;
    }
  }

 private:
  /// Turns the tile, which was drawn from `start`, into values. Vectors take those that they can.
  template <Draw kind>
  void convert(const State& start, const DrawJob& job, DrawnType<kind>* out, std::size_t count) const {
    const std::size_t each = job.draws_each();
    const auto singly = [&](std::size_t from, std::size_t to) {
      for (std::size_t i = from; i < to; ++i)
        out[i] = value_from<Engine, kind>(raw_ + i * each, job.range, start, i);
    };
    if (kernels_.convert == nullptr) return singly(0, count);
    const std::size_t lead = is_normal(kind) ? 0 : std::min(count, elements_before_line(out, sizeof *out));
    singly(0, lead);
    singly(lead + kernels_.convert(raw_ + lead * each, {kind, out + lead, count - lead, job.range}), count);
  }

  /// Draws up to so many, and a multiple of `each`. Returns how many.
  std::size_t draw_raw(State& state, std::size_t wanted, std::size_t each, Destination next) {
    if (kernels_.draw_tile == nullptr || wanted < fewest_for_vectors<Engine>) {
      const std::size_t count = std::min(wanted, tile_size / each * each);
      State own = state;
      for (std::size_t i = 0; i < count; ++i) raw_[i] = own.raw();
      state = own;
      return count;
    }
    const std::size_t run = std::clamp(std::bit_ceil(wanted) / tile_lanes, shortest_run, longest_run);
    const std::size_t count = std::min(wanted, run * tile_lanes / each * each);
    // By doubling, so that the jumps do not wait for each other.
    State starts[tile_lanes] = {state};
    for (std::size_t known = 1; known < tile_lanes; known *= 2) {
      const random::Jump<Engine> jump = power_jump<Engine>(trailing_zeros(known * run));
      for (std::size_t lane = 0; lane < known; ++lane) (starts[known + lane] = starts[lane]).jump(jump);
    }
    kernels_.draw_tile(starts, run, raw_, next);
    const std::size_t last = (count - 1) / run;
    state = advanced(starts[last], count - last * run);
    return count;
  }

  RandomKernels<Engine> kernels_ = MODULI_DISPATCH(isa(), random_kernels<Engine>());
  alignas(64) std::uint32_t raw_[tile_size];
};

/// A few neighbouring states each draw a stretch, and the stretches are then dealt out in turn.
template <class Engine, Draw kind>
void draw_across_as(std::span<random::State<Engine>> states, const DrawJob& job) {
  using T = DrawnType<kind>;
  constexpr std::size_t together = 64 / sizeof(T);
  constexpr std::size_t stretch = 2048;
  const std::size_t rows = job.count / states.size();
  const std::size_t share = together * (draws_per_task / together / rows + 1);
  parallel_for((states.size() + share - 1) / share, threads(), [&](std::size_t task, int /*worker*/) {
    Drawer<Engine> drawer;
    std::vector<T> values(together * std::min(stretch, rows));
    for (std::size_t first = task * share; first < std::min(states.size(), (task + 1) * share);
         first += together) {
      const std::size_t width = std::min(together, states.size() - first);
      for (std::size_t top = 0; top < rows; top += stretch) {
        const std::size_t height = std::min(stretch, rows - top);
        for (std::size_t s = 0; s < width; ++s)
          drawer.template draw<kind>(states[first + s], {kind, &values[s * height], height}, 0, height);
        for (std::size_t i = 0; i < height; ++i) {
          T* row = static_cast<T*>(job.out) + (top + i) * states.size() + first;
          for (std::size_t s = 0; s < width; ++s) row[s] = values[s * height + i];
        }
      }
    }
  });
}

}  // namespace

template <class Engine>
void draw(random::State<Engine>& state, const DrawJob& job) {
  const std::size_t share = draws_per_task / job.draws_each();
  const std::size_t tasks = (job.count + share - 1) / share;
  const random::State<Engine> start = state;
  parallel_for(tasks, threads(), [&](std::size_t task, int /*worker*/) {
    random::State<Engine> own = advanced(start, task * share * job.draws_each());
    with_draw(job.kind, [&](auto kind) {
      Drawer<Engine> drawer;
      drawer.template draw<kind>(own, job, task * share, std::min(job.count, (task + 1) * share));
    });
    if (task + 1 == tasks) state = own;
  });
}

template <class Engine>
void draw_across(std::span<random::State<Engine>> states, const DrawJob& job) {
  (job.kind == Draw::uniform_float ? draw_across_as<Engine, Draw::uniform_float>
                                   : draw_across_as<Engine, Draw::uniform_double>)(states, job);
}

#define MODULI_INSTANTIATE(Engine)                            \
  template void draw(random::State<Engine>&, const DrawJob&); \
  template void draw_across(std::span<random::State<Engine>>, const DrawJob&);
MODULI_FOR_EACH_ENGINE(MODULI_INSTANTIATE)

}  // namespace moduli::detail::cpu
