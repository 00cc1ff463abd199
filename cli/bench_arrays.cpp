#include <memory>

#include "cli/bench.hpp"
#include "cli/bench_operand.hpp"

namespace moduli::cli {
namespace {

/// Each side is work(a, b, out, p), on the thirds of one array.
template <class T>
class Sides {
 public:
  Sides(const Shape& shape, int bits, Device device)
      : shape_(shape),
        prime_(static_cast<T>(ntt_primes(bits, 1, 1).front())),
        values_(std::make_shared<Operand<T>>(3 * shape.size(), prime_, device)) {}

  template <class Work>
  Side operator()(const char* name, Work work) const {
    return {name, [*this, work](std::size_t repeats) {
              values_->repeat(repeats, [&](auto all) {
                const auto third = [&](std::size_t k) {
                  return shaped(all.subspan(k * shape_.size(), shape_.size()), shape_);
                };
                work(third(0), third(1), third(2), prime_);
              });
            }};
  }

 private:
  Shape shape_;
  T prime_;
  std::shared_ptr<Operand<T>> values_;
};

template <class T>
void add_rows(Benchmarks& rows, Device device, int bits) {
  const auto name = [&](const char* area, const std::string& size) {
    return area + ('/' + to_string(device) + '/' + std::to_string(bits) + "-bit/" + size);
  };
  for (const int log_size : {device.is_cuda() ? 20 : 12, device.is_cuda() && bits <= 64 ? 26 : 24}) {
    const std::size_t n = std::size_t{1} << log_size;
    rows.push_back(
        {name("arrays", "2^" + std::to_string(log_size)), "element", static_cast<double>(n), [=] {
           const Sides<T> side({n}, bits, device);
           return std::vector{
               side("mulmod", [](auto&& a, auto&& b, auto&& out, T p) { mulmod(a, b, out, p); }),
               side("addmod", [](auto&& a, auto&& b, auto&& out, T p) { addmod(a, b, out, p); }),
               side("mod", [](auto&& a, auto&& /*b*/, auto&& out, T p) { mod(a, out, p / 3); }),
               side("sum", [](auto&& a, auto&& /*b*/, auto&& out, T p) { sum(a, Output(out.at(0, 0)), p); })};
         }});
  }
  const std::size_t n = device.is_cuda() ? 1 << 22 : 1 << 12;
  rows.push_back(
      {name("powers", std::to_string(n)), "element", static_cast<double>(n), [=] {
         const Sides<T> side({n}, bits, device);
         return std::vector{
             side("powmod", [](auto&& a, auto&& b, auto&& out, T p) { powmod(a, b, out, p); }),
             side("invmod", [](auto&& a, auto&& /*b*/, auto&& out, T p) { invmod(a, out, p); }),
             side("is_prime", [](auto&& a, auto&& /*b*/, auto&& out, T /*p*/) { is_prime(a, out); })};
       }});
  for (const std::size_t size : {device.is_cuda() ? 1000 : 100, device.is_cuda() ? 4096 : 500}) {
    rows.push_back({name("matrices", std::to_string(size)), "call", 1, [=] {
                      const Sides<T> side({size, size}, bits, device);
                      return std::vector{
                          side("matmul", [](auto&& a, auto&& b, auto&& out, T p) { matmul(a, b, out, p); }),
                          side("by a vector", [](auto&& a, auto&& b, auto&& out,
                                                 T p) { matmul(a, b.at(0, 0), Output(out.at(0, 0)), p); }),
                          side("det", [](auto&& a, auto&& /*b*/, auto&& /*out*/, T p) { det(a, p); })};
                    }});
  }
}

}  // namespace

void add_array_benchmarks(Benchmarks& rows, Device device) {
  add_rows<std::uint32_t>(rows, device, 31);
  add_rows<std::uint64_t>(rows, device, 50);
  add_rows<std::uint64_t>(rows, device, 60);
  add_rows<u128>(rows, device, 128);
}

}  // namespace moduli::cli
