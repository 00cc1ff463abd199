// Recovers a hidden linear recurrence from its terms, then jumps far ahead in it.
#include <iostream>
#include <moduli/moduli.hpp>

int main() {
  constexpr std::size_t order = 3;
  constexpr moduli::Modulus<std::uint64_t> p{1'000'000'007};
  std::vector<std::uint64_t> terms = {1, 2, 5};
  while (terms.size() < 1000 + order)
    terms.push_back(p.mul_add(terms.end()[-1], 31'415, p.mul(terms.end()[-3], 27'182)));

  // Each term is the same combination of the three before it.
  std::vector<std::uint64_t> windows;
  for (std::size_t i = 0; i < order * order; ++i) windows.push_back(terms[i / order + i % order]);
  std::vector<std::uint64_t> step = {0, 1, 0, 0, 0, 1, 0, 0, 0};
  moduli::solve(moduli::shaped(windows, {order, order}), std::span(terms).subspan(order, order),
                std::span(step).last(order), p);
  std::cout << "The coefficients are " << step[6] << ", " << step[7] << " and " << step[8] << ".\n";

  std::vector<std::uint64_t> state(terms.begin(), terms.begin() + order);
  moduli::matpow(moduli::shaped(step, {order, order}), 1000, step, p);
  moduli::matmul(moduli::shaped(step, {order, order}), state, state, p);
  std::cout << "Term 1000 is " << state[0] << ".\n";
  return state[0] == terms[1000] ? 0 : 1;
}
