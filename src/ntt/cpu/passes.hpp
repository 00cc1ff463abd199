// The levels whose butterflies join whole vectors.
#pragma once

#include "ntt/cpu/registers.hpp"

namespace moduli::MODULI_ISA {

/// The vectors of several neighbouring columns. Their networks take turns, a level each, so that a butterfly
/// seldom waits for its operands.
template <class A, int Levels>
struct Columns {
  using Words = typename A::Words;
  static constexpr int count = 1 << (register_levels<A> - Levels);
  static constexpr int lanes = A::Lanes::count;

  Words values[count << Levels];

  /// Calls body(the column's values, its offset).
  template <class Body>
  MODULI_INLINE void for_each(const Body& body) {
    unrolled<count>([&](int column) MODULI_INLINED { body(values + (column << Levels), column * lanes); });
  }
};

/// Calls body(columns, offset, twiddles) for each group of columns.
template <class A, int Levels, class T, class Body>
MODULI_INLINE void for_each_group(const Blocks<T>& blocks, std::size_t stride, std::size_t columns,
                                  const Body& body) {
  using Group = Columns<A, Levels>;
  for (std::size_t block = 0; block < blocks.count; ++block) {
    const Subtree<typename A::Lanes> subtree{blocks.heap, blocks.node + (block & blocks.mask)};
    Twiddle<typename A::Words> held[1 << Levels];
    unrolled<(1 << Levels) - 1>([&](int i) MODULI_INLINED {
      const int level = detail::bit_length(i + 1U) - 1;
      held[i + 1] = subtree(level, i + 1 - (1 << level));
    });
    const auto tw = [&](int level, int index) MODULI_INLINED { return held[(1 << level) + index]; };
    const std::size_t first = block * stride << Levels;
    for (std::size_t offset = first; offset < first + columns; offset += Group::count * Group::lanes) {
      Group group;
      body(group, offset, tw);
    }
  }
}

// The blocks are copied, where no store can change them, so that they stay in registers.
template <int Levels, class A, class T>
[[gnu::noinline]] void forward_pass(const A& arithmetic, const Blocks<T>& given, std::size_t stride,
                                    std::size_t columns) {
  constexpr int size = 1 << Levels;
  const Blocks<T> blocks = given;
  const auto run = [&](auto from_words) MODULI_INLINED {
    for_each_group<A, Levels>(
        blocks, stride, columns, [&](auto& group, std::size_t offset, auto twiddles) MODULI_INLINED {
          T* const place = opaque(blocks.values + offset);
          const T* source = place;
          if constexpr (from_words) {
            source = guarded<size, Columns<A, Levels>::count>(arithmetic, place,
                                                              opaque(blocks.source + offset), stride);
          }
          group.for_each([&](auto* values, int column)
                             MODULI_INLINED { load_all<size>(values, source + column, stride); });
          if constexpr (from_words) {
            group.for_each([&](auto* values, int) MODULI_INLINED {
              // The second half is only multiplied, for which either direction's form will do.
              unrolled<size>([&](int i) MODULI_INLINED {
                values[i] = i < size / 2 ? arithmetic.enter(values[i]) : arithmetic.enter_inverse(values[i]);
              });
            });
          }
          unrolled<Levels>([&](auto level) MODULI_INLINED {
            group.for_each([&](auto* values, int column) MODULI_INLINED {
              detail::forward_level<Levels, level,
                                    from_words ? detail::Start::from_words : detail::Start::at_top>(
                  arithmetic, values, twiddles);
              if (level == Levels - 1) store_all<size>(opaque(place) + column, stride, values);
            });
          });
        });
  };
  blocks.whole_rows ? run(std::true_type{}) : run(std::false_type{});
}

template <int Levels, class A, class T>
[[gnu::noinline]] void inverse_pass(const A& arithmetic, const Blocks<T>& given, std::size_t stride,
                                    std::size_t columns, const Scale<T>& scale) {
  using L = typename A::Lanes;
  constexpr int size = 1 << Levels;
  const Blocks<T> blocks = given;
  const auto run = [&](auto last_level) MODULI_INLINED {
    for_each_group<A, Levels>(
        blocks, stride, columns, [&](auto& group, std::size_t offset, auto twiddles) MODULI_INLINED {
          T* const place = opaque(blocks.values + offset);
          group.for_each([&](auto* values, int column)
                             MODULI_INLINED { load_all<size>(values, place + column, stride); });
          unrolled<Levels - 1>([&](auto layer) MODULI_INLINED {
            group.for_each([&](auto* values, int) MODULI_INLINED {
              detail::inverse_level<Levels, Levels - 1 - layer>(arithmetic, values, twiddles);
            });
          });
          group.for_each([&](auto* values, int column) MODULI_INLINED {
            last_level(values, twiddles);
            store_all<size>(opaque(place) + column, stride, values);
          });
        });
  };
  if (blocks.whole_rows) {
    const auto plain = splat_twiddle<L>(scale.factors, scale.quotients, 0);
    const auto twiddled = splat_twiddle<L>(scale.factors, scale.quotients, 1);
    run([&](auto* values, auto)
            MODULI_INLINED { detail::finish_inverse<Levels>(arithmetic, values, plain, twiddled); });
  } else {
    run([&](auto* values, auto twiddles)
            MODULI_INLINED { detail::inverse_level<Levels, 0>(arithmetic, values, twiddles); });
  }
}

}  // namespace moduli::MODULI_ISA
