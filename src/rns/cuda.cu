#include "arrays/formulas.hpp"
#include "platform/launch.cuh"
#include "rns/permutation.hpp"

namespace moduli::detail::cuda {
namespace {

template <class T>
struct Move {
  Permutation permutation;
  const T* from;
  T* to;

  __device__ void operator()(std::size_t index) const { permutation.move(from, to, index); }
};

}  // namespace

void permute(const Permutation& permutation, const void* from, void* to, int word_bytes, std::size_t count,
             Device device, Stream stream) {
  const DeviceScope scope(device);
  with_word(word_bytes, [&]<class T>(T /*word*/) {
    for_each(count, Move<T>{permutation, static_cast<const T*>(from), static_cast<T*>(to)}, stream);
  });
}

}  // namespace moduli::detail::cuda
