// Estimates pi by throwing darts, on one thread, on several, and on a GPU if there is one. The estimates are
// equal.
#include <iomanip>
#include <iostream>
#include <moduli/moduli.hpp>

double estimate_pi(moduli::Device device) {
  constexpr int tasks = 8;
  constexpr std::size_t darts = 500'000;
  const moduli::random::Mrg32k3a seed(2027);
  std::vector<double> points(2 * darts);
  std::size_t hits = 0;
  for (int task = 0; task < tasks; ++task) {
    seed.stream(task).fill_uniform(points, device);
    for (std::size_t i = 0; i < points.size(); i += 2) {
      hits += points[i] * points[i] + points[i + 1] * points[i + 1] < 1 ? 1 : 0;
    }
  }
  return 4.0 * static_cast<double>(hits) / (tasks * darts);
}

int main() {
  moduli::set_threads(1);
  const double expected = estimate_pi(moduli::Device::cpu());
  std::cout << std::setprecision(9) << "one thread    " << expected << '\n';
  moduli::set_threads(4);
  std::vector devices = {moduli::Device::cpu()};
  if (!moduli::gpus().empty()) devices.push_back(moduli::Device::cuda());
  for (const moduli::Device device : devices) {
    const double found = estimate_pi(device);
    std::cout << (device.is_cuda() ? "the GPU       " : "four threads  ") << found << '\n';
    if (found != expected) return 1;
  }
  return expected > 3.138 && expected < 3.145 ? 0 : 1;
}
