// The last levels: a tile of 2^Levels vectors does those between its vectors, and then those inside them.
#pragma once

#include "ntt/cpu/pairs.hpp"

namespace moduli::MODULI_ISA {

template <class A>
inline constexpr int lane_levels = std::countr_zero(unsigned{A::Lanes::count});

/// With Rows, the tile holds whole rows, so it takes any words, ends at canonical ones, and skips some
/// levels.
template <class A, int Levels, bool Rows>
class Tile {
 public:
  using L = typename A::Lanes;
  using T = typename A::Lane;
  using Words = typename A::Words;
  static constexpr int vectors = 1 << Levels;
  static constexpr int size = vectors * L::count;

  MODULI_INLINE Tile(const A& arithmetic, Subtree<L> twiddles, Heap<T> twist, int skipped)
      : arithmetic_(arithmetic), twiddles_(twiddles), twist_(twist), skipped_(skipped) {}

  MODULI_INLINE void forward(T* place, const T* source, Form form) {
    if constexpr (Rows) source = guarded<vectors, 1>(arithmetic_, place, source, L::count);
    load_all<vectors>(values_, source, L::count);
    if constexpr (Rows) map([&](Words x, int) MODULI_INLINED { return arithmetic_.enter(x); });
    twist([&](Words x) MODULI_INLINED {
      if constexpr (requires { arithmetic_.enter_product(x); }) x = arithmetic_.enter_product(x);
      return x;
    });
    unrolled<Levels>([&](auto level) MODULI_INLINED {
      if (does(level)) detail::forward_level<Levels, level, start>(arithmetic_, values_, twiddles_);
    });
    forward_in_lanes(form);
    store_all<vectors>(place, L::count, values_);
  }

  MODULI_INLINE void inverse(T* place, const T* other, const Scale<T>& scale) {
    if (other == nullptr) {
      load_all<vectors>(values_, guarded<vectors, 1>(arithmetic_, place, place, L::count), L::count);
      map([&](Words x, int) MODULI_INLINED { return arithmetic_.enter_inverse(x); });
    } else {
      load_all<vectors>(values_, place, L::count);
      map([&](Words x, int i)
              MODULI_INLINED { return arithmetic_.product(x, load<Words>(other + i * L::count)); });
    }
    inverse_in_lanes(other != nullptr);
    unrolled<Levels>([&](auto layer) MODULI_INLINED {
      constexpr int level = Levels - 1 - layer;
      if (does(level)) detail::inverse_level<Levels, level>(arithmetic_, values_, twiddles_);
    });
    twist([](Words x) MODULI_INLINED { return x; });
    if constexpr (Rows) {
      const auto factor = splat_twiddle<L>(scale.factors, scale.quotients, 0);
      map([&](Words x, int) MODULI_INLINED { return arithmetic_.leave_product(arithmetic_.mul(x, factor)); });
    }
    store_all<vectors>(place, L::count, values_);
  }

  /// Copies a transform's canonical words into the form for a product.
  MODULI_INLINE const T* as_factors(const T* words, T* room) {
    load_all<vectors>(values_, words, L::count);
    map([&](Words x, int) MODULI_INLINED { return arithmetic_.enter(x); });
#if MODULI_HAS_VECTORS
    move<0, last>();
#endif
    store_all<vectors>(room, L::count, values_);
    return room;
  }

 private:
  static constexpr auto start = Rows ? detail::Start::at_any_level : detail::Start::at_top;

  [[nodiscard]] MODULI_INLINE bool does(int level) const { return !Rows || level >= skipped_; }

  template <class Function>
  MODULI_INLINE void map(const Function& function) {
    MODULI_UNROLL
    for (int i = 0; i < vectors; ++i) values_[i] = function(values_[i], i);
  }

  template <class Finish>
  MODULI_INLINE void twist(const Finish& finish) {
    if (Rows || twist_.factors == nullptr) return;
    const T* const factors = opaque(twist_.factors);
    const T* const quotients = opaque(twist_.quotients);
    map([&](Words x, int i) MODULI_INLINED {
      return finish(arithmetic_.mul(
          x, Twiddle<Words>{load<Words>(factors + i * L::count), load<Words>(quotients + i * L::count)}));
    });
  }

#if MODULI_HAS_VECTORS
  static constexpr int last = Stages<T>::last;

  template <int From, int To>
  MODULI_INLINE void move() {
    MODULI_UNROLL
    for (int i = 0; i < vectors; i += 2) Stages<T>::template move<From, To>(values_[i], values_[i + 1]);
  }

  /// Calls butterfly(x, y, twiddle, level) for each pair.
  template <int Stage, class Butterfly>
  MODULI_INLINE void for_each_pair(const Butterfly& butterfly) {
    constexpr int level = Levels - 1 + Stage;
    if (Stage < last && !does(level)) return;  // A row has at least one level.
    const Heap<T> row = twiddles_.row(level);
    MODULI_UNROLL
    for (int i = 0; i < vectors; i += 2) {
      butterfly(values_[i], values_[i + 1], Stages<T>::template twiddles<A, Stage>(row, i / 2), level);
    }
  }

  // A product does not mind the order, so it stays at the last stage.
  MODULI_INLINE void forward_in_lanes(Form form) {
    const auto butterfly = [&](Words& x, Words& y, const auto& w, int level) MODULI_INLINED {
      arithmetic_.forward(x, y, w, {level, Levels + last, 0, level + 1 == Levels + last});
    };
    unrolled<last>([&](auto stage) MODULI_INLINED {
      move<stage, stage + 1>();
      if constexpr (stage + 1 < last) for_each_pair<stage + 1>(butterfly);
    });
    if (form == Form::factors || (detail::CanLeaveLazily<A> && form == Form::lazy_words)) {
      for_each_pair<last>(butterfly);
      if (form == Form::factors) return;
      if constexpr (detail::CanLeaveLazily<A>) {
        map([&](Words x, int) MODULI_INLINED { return arithmetic_.leave_lazily(x); });
      }
    } else {
      for_each_pair<last>([&](Words& x, Words& y, const auto& w, int level) MODULI_INLINED {
        detail::forward_and_leave(arithmetic_, x, y, w, {level, Levels + last, 0});
      });
    }
    move<last, 0>();
  }

  MODULI_INLINE void inverse_in_lanes(bool from_product) {
    if (!from_product) move<0, last>();
    unrolled<last>([&](auto layer) MODULI_INLINED {
      for_each_pair<last - layer>([&](Words& x, Words& y, const auto& w, int /*level*/) MODULI_INLINED {
        arithmetic_.inverse(x, y, w, {layer, last, layer, layer == 0});  // Some lane has only been summed.
      });
      move<last - layer, last - layer - 1>();
    });
  }
#else
  MODULI_INLINE void forward_in_lanes(Form form) {
    if (form != Form::factors) map([&](Words x, int) MODULI_INLINED { return arithmetic_.leave(x); });
  }
  MODULI_INLINE void inverse_in_lanes(bool /*from_product*/) {}
#endif

  const A& arithmetic_;
  Subtree<L> twiddles_;
  Heap<T> twist_;
  int skipped_;
  Words values_[vectors];
};

/// Calls body(tile, its offset) for each tile.
template <class Tile, class A, class T, class Body>
MODULI_INLINE void for_each_tile(const A& arithmetic, const Blocks<T>& tiles, int skipped, const Body& body) {
  for (std::size_t i = 0; i < tiles.count; ++i) {
    Tile tile(arithmetic, {tiles.heap, tiles.node + (i & tiles.mask)}, tiles.twist, skipped);
    body(tile, i * Tile::size);
  }
}

template <int Levels, bool Rows, class A, class T>
[[gnu::noinline]] void forward_tiles(const A& arithmetic, const Blocks<T>& tiles, int skipped, Form form) {
  for_each_tile<Tile<A, Levels, Rows>>(
      arithmetic, tiles, skipped, [&](auto& tile, std::size_t at) MODULI_INLINED {
        tile.forward(opaque(tiles.values + at), opaque(tiles.source + at), form);
      });
}

template <int Levels, bool Rows, class A, class T>
[[gnu::noinline]] void inverse_tiles(const A& arithmetic, const Blocks<T>& tiles, int skipped, Form form,
                                     const Scale<T>& scale) {
  alignas(64) T room[Tile<A, Levels, Rows>::size];
  for_each_tile<Tile<A, Levels, Rows>>(
      arithmetic, tiles, skipped, [&](auto& tile, std::size_t at) MODULI_INLINED {
        if (!Rows && tiles.ahead != 0) prefetch<Tile<A, Levels, Rows>::size>(tiles.values + at + tiles.ahead);
        const T* other = form == Form::words ? nullptr : tiles.source + at;
        if (form == Form::prepared) other = tile.as_factors(opaque(other), opaque(room));
        tile.inverse(opaque(tiles.values + at), opaque(other), scale);
      });
}

}  // namespace moduli::MODULI_ISA
