#include <sstream>

#include "cli/bench.hpp"
#include "cli/product_sides.hpp"

namespace moduli::cli {

void add_product_benchmarks(Benchmarks& rows, Device device) {
  if (device.is_cuda()) return;
  // A tiny modulus, the top of the signed and of the unsigned range, and 61 bits.
  constexpr std::array<std::array<std::uint64_t, 3>, 4> triples = {
      {{3, 5, 0x7F},
       {0x7FFFFFFFFFFFFFC3, 0x7FFFFFFFFFFFFF21, 0x7FFFFFFFFFFFFFC5},
       {0xFFFFFFFFFFFFFFFB, 0xFFFFFFFFFFFFFFCF, 0xFFFFFFFFFFFFFFF5},
       {0x0123456789ABCDEF, 0x0FEDCBA987654321, 0x1FFFFFFFFFFFFFFB}}};
  for (const Pattern pattern : {Pattern::array, Pattern::latency}) {
    for (const auto& [a, b, m] : triples) {
      ProductJob job{pattern, m, {}, {}};
      job.a.fill(a);
      job.b.fill(b);
      std::ostringstream name;
      name << "mulmod/" << (pattern == Pattern::array ? "array" : "latency") << "/0x" << std::hex
           << std::uppercase << m;
      rows.push_back({name.str(), "product", products_per_repeat, [job] { return product_sides(job); }});
    }
  }
}

}  // namespace moduli::cli
