// The random generators.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <numpy/random/bitgen.h>

#include "convert.hpp"
#include "random/any.hpp"

namespace moduli::python {
namespace {

struct Random {
  detail::AnyGenerator any;
};

/// A method that calls body(generator, arguments...).
template <class... Arguments, class Body>
auto method(Body body) {
  return [body](Random& self, Arguments... arguments) {
    return std::visit([&](auto& generator) { return body(generator, arguments...); }, self.any);
  };
}

/// Runs fill(), and lets other threads run Python if that takes more than a few microseconds.
template <class Fill>
void fill_with(const View& out, const Placement& where, const Fill& fill) {
  std::optional<Released> released;
  if (out.shape.size() > 4096 || out.on_gpu || where.device) released.emplace();
  fill();
}

RealOutput reals(const View& out) { return RealOutput(Reals(out)); }

template <class G>
void attach(G& generator, const nb::capsule& capsule) {
  bitgen_t& hooks = *static_cast<bitgen_t*>(capsule.data());
  hooks.state = &generator;
  hooks.next_uint64 = [](void* self) { return static_cast<G*>(self)->template bits<std::uint64_t>(); };
  hooks.next_uint32 = [](void* self) { return static_cast<G*>(self)->bits(); };
  hooks.next_double = [](void* self) {
    return static_cast<double>(static_cast<G*>(self)->template bits<std::uint64_t>() >> 11) * 0x1p-53;
  };
  hooks.next_raw = [](void* self) -> std::uint64_t { return static_cast<G*>(self)->raw(); };
}

/// States with all their words, as Python holds them.
using StateRows = nb::ndarray<std::uint32_t, nb::ndim<2>, nb::device::cpu>;

template <class State>
void store_rows(const std::vector<State>& states, const StateRows& rows, std::size_t first = 0) {
  const auto words = rows.view();
  for (std::size_t s = 0; s < states.size(); ++s) {
    for (std::size_t i = 0; i < words.shape(1); ++i)
      words(first + s, i) = states[s].word(static_cast<int>(i));
  }
}

template <class G>
void fill_states(const G& generator, const StateRows& rows, nb::handle spacing) {
  const auto jump = detail::long_jump<detail::EngineOf<G>>(Limbs(spacing));
  typename G::State next = generator;
  // A stretch at a time, which stays in the cache.
  std::vector<typename G::State> states;
  for (std::size_t first = 0; first < rows.shape(0); first += states.size()) {
    states.resize(std::min<std::size_t>(rows.shape(0) - first, 8192));
    next.fill_states(states, jump);
    (next = states.back()).jump(jump);
    store_rows(states, rows, first);
  }
}

template <class G>
void fill_across(const G& /*kind*/, const StateRows& rows, const View& out, const Placement& where) {
  std::vector<typename G::State> states;
  std::vector<std::int64_t> words(rows.shape(1));
  for (std::size_t s = 0; s < rows.shape(0); ++s) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = rows(s, i);
    states.emplace_back(words.data(), words.size());
  }
  fill_with(out, where, [&] { random::fill_uniform_across(states, reals(out), where); });
  store_rows(states, rows);
}

}  // namespace

void bind_random(nb::module_& module) {
  using Out = nb::handle;
  using Where = const Placement&;
  nb::class_<Random>(module, "Random")
      .def_static(
          "make",
          [](std::string_view name, const std::optional<std::vector<std::int64_t>>& words, nb::handle seed) {
            return Random{detail::make_generator(
                name, words, seed.is_none() ? std::nullopt : std::optional(integer_of(seed)))};
          },
          nb::arg(), nb::arg().none(), nb::arg().none())
      .def("loaded", method<std::string_view>([]<class G>(G& /*kind*/, std::string_view text) {
             return Random{random::load<G>(text)};
           }))
      .def("save", method([](auto& generator) { return save(generator); }))
      // In place, since NumPy keeps the address.
      .def("assign", method<const Random&>([]<class G>(G& generator, const Random& other) {
             generator = std::get<G>(other.any);
           }))
      .def("move_to", method<const Random&>([]<class G>(G& generator, const Random& other) {
             static_cast<typename G::State&>(generator) = std::get<G>(other.any);
           }))
      .def("attach", method<const nb::capsule&>(
                         [](auto& generator, const nb::capsule& capsule) { attach(generator, capsule); }))
      .def("words", method([](auto& generator) {
             std::vector<std::uint32_t> words(generator.word_count());
             for (int i = 0; i < generator.word_count(); ++i) words[i] = generator.word(i);
             return words;
           }))
      .def("streams", method([]<class G>(G& /*kind*/) {
             return nb::make_tuple(detail::EngineOf<G>::streams, detail::EngineOf<G>::stream_bits);
           }))
      .def("stream", method<nb::handle>([](auto& generator, nb::handle i) {
             return Random{generator.stream(natural_of(i))};
           }))
      .def("substream", method<nb::handle>([](auto& generator, nb::handle j) {
             return Random{generator.substream(natural_of(j))};
           }))
      .def("jumped_by", method<nb::handle>([]<class G>(G& generator, nb::handle n) {
             return Random{generator.jumped_by(detail::long_jump<detail::EngineOf<G>>(Limbs(n)))};
           }))
      .def("spawn", method([](auto& generator) { return Random{generator.spawn()}; }))
      .def("next_substream", method([](auto& generator) { generator.next_substream(); }))
      .def("rewind_substream", method([](auto& generator) { generator.rewind_substream(); }))
      .def("rewind_stream", method([](auto& generator) { generator.rewind_stream(); }))
      .def("raw", method<Out, Where>([](auto& generator, Out out, Where where) {
             const Output to = output_of(out);
             fill_with(to, where, [&] { generator.fill_raw(to, where); });
           }))
      .def("reals", method<Out, Where, bool>([](auto& generator, Out out, Where where, bool normal) {
             const RealOutput to = reals(output_of(out));
             fill_with(to.bits, where, [&] {
               normal ? generator.fill_normal(to, where) : generator.fill_uniform(to, where);
             });
           }))
      .def("integers", method<Out, Where, nb::handle, nb::handle>(
                           [](auto& generator, Out out, Where where, nb::handle low, nb::handle high) {
                             const Output to = output_of(out);
                             fill_with(to, where, [&, from = integer_of(low), end = integer_of(high)] {
                               generator.fill_integers(to, from, end, where);
                             });
                           }))
      .def("clrng_integers",
           method<Out, Where, int, int>([](auto& generator, Out out, Where where, int low, int high) {
             const Output to = output_of(out);
             fill_with(to, where, [&] { generator.fill_clrng_integers(to, low, high, where); });
           }))
      .def("fill_states", method<const StateRows&, nb::handle>([](auto& generator, auto&... arguments) {
             fill_states(generator, arguments...);
           }))
      .def("fill_across", method<Out, Where, const StateRows&>(
                              [](auto& generator, Out out, Where where, const StateRows& rows) {
                                fill_across(generator, rows, output_of(out), where);
                              }));
}

}  // namespace moduli::python
