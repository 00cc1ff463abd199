// The steps of a kernel that use no vectors. In a vector set's object they would be weak symbols.
#include "arrays/cpu/kernels.hpp"
#include "arrays/formulas.hpp"

namespace moduli::detail::cpu {

template <class T>
T generator_for(T prime) {
  return root_of_even_order(modulus_of(prime));
}

template <class T>
bool invert_words(T modulus, T* words, int count) {
  T room[max_granule];
  return invert_all(modulus_of(modulus), words, room, count);
}

template std::uint64_t generator_for(std::uint64_t);
template u128 generator_for(u128);
template bool invert_words(std::uint64_t, std::uint64_t*, int);
template bool invert_words(u128, u128*, int);

}  // namespace moduli::detail::cpu
