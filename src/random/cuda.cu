// Random fills on a GPU. A thread draws a short run into shared memory, its warp writes the values in order,
// and the thread then jumps over the runs of the others in its team. Each team has one stretch of the output.
#include "platform/launch.cuh"
#include "random/draws.hpp"

namespace moduli::detail::cuda {
namespace {

using random::Jump;
using random::State;

/// Whole values of 1 to 3 draws, and an odd number of 16-byte stores, which then meet in no bank.
constexpr unsigned run = 36;
constexpr unsigned warp_draws = 32 * run;
constexpr unsigned block_threads = 256;
constexpr unsigned team_blocks = 4;
constexpr unsigned team_draws = team_blocks * block_threads * run;
/// Team t starts at starts[t / side], moved on by jumps[t % side].
constexpr unsigned side = 16;

template <class Engine>
struct DrawPass {
  DrawJob job;
  std::size_t team_values;
  State<Engine> starts[side];
  Jump<Engine> jumps[side];
};

/// Its teams do one round each, which balances the processors best.
template <class Engine>
constexpr bool jumps_freely = std::is_same_v<Engine, PhiloxEngine>;

template <class Engine>
struct Multiples {
  Jump<Engine> at[32];
};

template <class Engine>
constexpr Multiples<Engine> multiples_of(unsigned draws) {
  Multiples<Engine> multiples;
  multiples.at[1] = Jump<Engine>(draws);
  for (int i = 2; i < 32; ++i) multiples.at[i] = multiples.at[i - 1] + multiples.at[1];
  return multiples;
}

template <class Engine, unsigned Draws>
__device__ constexpr Multiples<Engine> multiples = multiples_of<Engine>(Draws);

template <class Engine>
__device__ __forceinline__ State<Engine> first_state(const DrawPass<Engine>& pass, unsigned team,
                                                     unsigned warp, unsigned lane) {
  State<Engine> state = pass.starts[jumps_freely<Engine> ? 0 : team / side];
  if constexpr (jumps_freely<Engine>) {
    state.engine.apply({(std::size_t{team} * team_draws + warp * warp_draws + lane * run) / 4, 0});
  } else {
    state.jump(pass.jumps[team % side]);
    state.jump(multiples<Engine, warp_draws>.at[warp]);
    state.jump(multiples<Engine, run>.at[lane]);
  }
  return state;
}

/// Draws this thread's run, and moves on by a round if there can be another. Returns where the warp's draws
/// start.
template <class Engine>
__device__ __forceinline__ const std::uint32_t* draw_run(State<Engine>& state, uint4* warp_room,
                                                         unsigned lane) {
  uint4* room = warp_room + lane * (run / 4);
  if constexpr (jumps_freely<Engine>) {
    // Whole blocks. If the first is partly used up, the last lane adds one.
    PhiloxEngine engine = state.engine;
    const unsigned blocks = run / 4 + (lane == 31 && engine.index != 0 ? 1 : 0);
#pragma unroll 3
    for (unsigned i = 0; i < blocks; ++i, engine.apply({1, 0})) {
      std::uint32_t words[4] = {engine.counter[0], engine.counter[1], engine.counter[2], engine.counter[3]};
      PhiloxEngine::scramble(words, engine.key);
      room[i] = {words[3], words[2], words[1], words[0]};
    }
    return &warp_room->x + engine.index;
  } else {
#pragma unroll 3
    for (unsigned i = 0; i < run / 4; ++i) room[i] = {state.raw(), state.raw(), state.raw(), state.raw()};
    constexpr Jump<Engine> over_the_others(team_draws - run);
    state.jump(over_the_others);
    return &warp_room->x;
  }
}

/// The 15% that belong to a tail are listed, and take its long formula together.
template <class Engine, Draw kind, class Out>
__device__ __forceinline__ void write_normals(const std::uint32_t* raw, Out* out, unsigned count,
                                              unsigned lane) {
  __shared__ std::uint16_t lists[block_threads / 32][warp_draws / 2];
  std::uint16_t* tails = lists[threadIdx.x / 32];
  const auto p_at = [&](unsigned i) {
    return unit_from<Engine, kind, Single<double>>(raw[2 * i], raw[2 * i + 1]);
  };
  unsigned found = 0;
#pragma unroll 2
  for (unsigned i = lane; i < warp_draws / 2; i += 32) {
    const Single<double> p = p_at(i);
    const bool is_tail = i < count && is_in_a_tail(p);
    const unsigned lanes = __ballot_sync(~0U, is_tail);
    if (is_tail) tails[found + __popc(lanes & ((1U << lane) - 1))] = i;
    found += __popc(lanes);
    const auto value = static_cast<Out>(central_quantile(p).value);
    if (i < count) out[i] = value;
  }
  __syncwarp();
  for (unsigned k = lane; k < found; k += 32)
    out[tails[k]] = static_cast<Out>(tail_quantile(p_at(tails[k])).value);
}

template <class Engine, Draw kind>
__global__ void __launch_bounds__(block_threads, team_blocks)
    draw_kernel(const __grid_constant__ DrawPass<Engine> pass) {
  __shared__ uint4 room[block_threads / 32][warp_draws / 4 + 1];
  const unsigned team = blockIdx.x / team_blocks;
  const unsigned warp = (blockIdx.x % team_blocks * block_threads + threadIdx.x) / 32;
  const unsigned lane = threadIdx.x % 32;
  const unsigned each = is_normal(kind) ? 2 : is_unbiased_integer(kind) ? pass.job.range.draws : 1;
  const std::size_t end = min(pass.job.count, (team + 1) * pass.team_values);
  std::size_t first = team * pass.team_values + warp * (warp_draws / each);
  if (first >= end) return;

  State<Engine> state = first_state(pass, team, warp, lane);
  for (; first < end; first += team_draws / each) {
    const std::uint32_t* raw = draw_run(state, room[threadIdx.x / 32], lane);
    __syncwarp();
    auto* out = static_cast<DrawnType<kind>*>(pass.job.out) + first;
    const auto write = [&](unsigned i) {
      out[i] = value_from<Engine, kind>(raw + i * each, pass.job.range, pass.starts[0], first + i);
    };
    const auto count = static_cast<unsigned>(min(end - first, std::size_t{warp_draws / each}));
    if (kind <= Draw::uniform_float && count == warp_draws) {
      MODULI_UNROLL
      for (unsigned i = 0; i < run; ++i) write(32 * i + lane);
    } else if constexpr (is_normal(kind)) {
      write_normals<Engine, kind>(raw, out, count, lane);
    } else {
#pragma unroll 1
      for (unsigned i = lane; i < count; i += 32) write(i);
    }
    __syncwarp();
  }
}

/// A thread for each state.
template <class Engine, class T>
struct Across {
  State<Engine>* states;
  std::size_t state_count;
  T* out;
  std::size_t count;

  __device__ void operator()(std::size_t s) const {
    State<Engine> state = states[s];
    for (std::size_t i = s; i < count; i += state_count) out[i] = state.template uniform<T>();
    states[s] = state;
  }
};

}  // namespace

template <class Engine>
void draw(State<Engine>& state, const DrawJob& job, Device device, Stream stream) {
  const DeviceScope scope(device);
  const std::size_t draws = job.count * job.draws_each();
  const std::size_t rounds = (draws - 1) / team_draws + 1;
  const std::size_t most_teams =
      std::min<std::size_t>(attribute(device, cudaDevAttrMultiProcessorCount), side * side);
  const std::size_t team_rounds = jumps_freely<Engine> ? 1 : (rounds - 1) / most_teams + 1;
  const std::size_t teams = (rounds - 1) / team_rounds + 1;

  DrawPass<Engine> pass{job, team_rounds * team_draws / job.draws_each(), {state}};
  if (!jumps_freely<Engine> && teams > 1) {
    constexpr Jump<Engine> round(team_draws);
    const Jump<Engine> stretch = round.times(team_rounds);
    for (std::size_t i = 1; i < std::min<std::size_t>(teams, side); ++i)
      pass.jumps[i] = pass.jumps[i - 1] + stretch;
    const Jump<Engine> row = pass.jumps[side - 1] + stretch;
    for (std::size_t i = 1; i * side < teams; ++i) (pass.starts[i] = pass.starts[i - 1]).jump(row);
  }
  with_draw(job.kind, [&](auto kind) {
    Launch{teams * team_blocks, block_threads, stream}(draw_kernel<Engine, decltype(kind)::value>, pass);
  });
  state = advanced(state, draws);
}

template <class Engine>
void draw_across(DeviceSpan<State<Engine>> states, const DrawJob& job, Device device, Stream stream) {
  const DeviceScope scope(device);
  const auto queue = [&]<class T>(T* out) {
    for_each(states.size(), Across<Engine, T>{states.data(), states.size(), out, job.count}, stream);
  };
  job.kind == Draw::uniform_float ? queue(static_cast<float*>(job.out))
                                  : queue(static_cast<double*>(job.out));
}

#define MODULI_INSTANTIATE(Engine)                                    \
  template void draw(State<Engine>&, const DrawJob&, Device, Stream); \
  template void draw_across(DeviceSpan<State<Engine>>, const DrawJob&, Device, Stream);
MODULI_FOR_EACH_ENGINE(MODULI_INSTANTIATE)

}  // namespace moduli::detail::cuda
