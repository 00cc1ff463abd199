// The random generators on a GPU, beside each ordering of cuRAND's, and beside a plain write.
#include <curand.h>

#include "cli/bench_random.hpp"
#include "platform/cuda.hpp"

namespace moduli::cli {
namespace {

template <class T, class Generate>
std::vector<Side> sides(std::size_t n, const auto& fill, Generate generate) {
  const FilledArray<T> array(n, Device::cuda());
  std::vector<Side> all = {array.side(
      "memset", [](auto span) { detail::check(cudaMemsetAsync(span.data(), 1, span.size() * sizeof(T))); })};
  for (Side& side : array.generators(fill)) all.push_back(std::move(side));
  for (const auto& [name, kind] :
       {std::pair("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A), {"Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10}}) {
    for (const auto& [order_name, order] : {std::pair("default", CURAND_ORDERING_PSEUDO_DEFAULT),
                                            {"best", CURAND_ORDERING_PSEUDO_BEST},
                                            {"legacy", CURAND_ORDERING_PSEUDO_LEGACY},
                                            {"dynamic", CURAND_ORDERING_PSEUDO_DYNAMIC}}) {
      curandGenerator_t made = nullptr;
      if (curandCreateGenerator(&made, kind) != CURAND_STATUS_SUCCESS)
        throw std::runtime_error("cuRAND does not start");
      const std::shared_ptr<curandGenerator_st> generator(made, curandDestroyGenerator);
      if (curandSetGeneratorOrdering(made, order) != CURAND_STATUS_SUCCESS) continue;
      all.push_back(
          array.side(std::string("cuRAND ") + name + ' ' + order_name, [generator, generate](auto span) {
            if (generate(generator.get(), span.data(), span.size()) != CURAND_STATUS_SUCCESS)
              throw std::runtime_error("cuRAND failed");
          }));
    }
  }
  return all;
}

Benchmarks rows() {
  const auto normals = [](curandGenerator_t generator, double* out, std::size_t n) {
    return curandGenerateNormalDouble(generator, out, n, 0, 1);
  };
  Benchmarks all;
  for (const int log_size : {20, 24, 28}) {
    const std::size_t n = std::size_t{1} << log_size;
    const std::string size = "/2^" + std::to_string(log_size);
    const auto values = static_cast<double>(n);
    all.push_back({"double" + size, "value", values,
                   [=] { return sides<double>(n, fill_uniform, curandGenerateUniformDouble); }});
    all.push_back({"float" + size, "value", values,
                   [=] { return sides<float>(n, fill_uniform, curandGenerateUniform); }});
    all.push_back({"normal" + size, "value", values, [=] { return sides<double>(n, fill_normal, normals); }});
  }
  return all;
}

}  // namespace
}  // namespace moduli::cli

int main(int argc, char** argv) { return moduli::cli::benchmark_main(argc, argv, moduli::cli::rows); }
