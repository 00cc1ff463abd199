// Sums and products on a GPU. A thread takes one part of one output's terms.
#include "arrays/cuda/elements.cuh"

namespace moduli::detail::cuda {
namespace {

constexpr int terms_at_once = 4;

template <class T>
struct FoldPass {
  FoldJob job;
  Modulus<T> modulus;
  Grid outputs;
  Grid terms;
  bool parts_are_adjacent;  // So that a warp reads neighbouring elements.
};

template <Op op, class T>
__global__ void __launch_bounds__(array_threads) fold_kernel(const __grid_constant__ FoldPass<T> pass) {
  constexpr int factors = operands_of(op) - 1;
  const FoldJob& job = pass.job;
  const std::size_t outputs = job.outputs.space.count;
  const std::size_t thread = std::size_t{blockIdx.x} * array_threads + threadIdx.x;
  if (thread >= outputs * job.parts) return;
  const std::size_t divisor = pass.parts_are_adjacent ? job.parts : outputs;
  const std::size_t part = pass.parts_are_adjacent ? thread % divisor : thread / divisor;
  const Indices<1> output{pass.parts_are_adjacent ? thread / divisor : thread % divisor, 0, outputs};

  T total[1];
  read(pass.outputs, job.outputs.moduli, output, total);
  const Modulus<T> m = total[0] == pass.modulus.value() ? pass.modulus : new_modulus(total[0]);
  total[0] = m.reduce(op == Op::mul ? 1U : 0U);
  std::ptrdiff_t shifts[factors];
  MODULI_UNROLL
  for (int i = 0; i < factors; ++i) shifts[i] = pass.outputs.offset(job.outputs.operands[i], output.first);

  for (Indices<terms_at_once> terms{part, job.parts, job.terms.count}; terms.has(0);
       terms.first += terms_at_once * job.parts) {
    T x[factors][terms_at_once];
    MODULI_UNROLL
    for (int i = 0; i < factors; ++i) read(pass.terms, job.along[i], terms, x[i], shifts[i]);
    MODULI_UNROLL
    for (int k = 0; k < terms_at_once; ++k) {
      const T second = factors == 2 ? residue_of(m, x[factors - 1][k], job.along[1]) : total[0];
      const T next = combine<op>(m, residue_of(m, x[0][k], job.along[0]), second, total[0]);
      if (terms.has(k)) total[0] = next;
    }
  }
  write(pass.outputs, job.outputs.out, output, total, static_cast<std::ptrdiff_t>(part) * job.part_stride);
}

}  // namespace

std::size_t parts_for(const FoldJob& job) {
  constexpr std::size_t enough_threads = 1 << 19;
  constexpr std::size_t fewest_terms = 16;
  const std::size_t outputs = job.outputs.space.count;
  // Threads that share an output's neighbouring terms read whole sectors of memory.
  const std::size_t wanted = std::max<std::size_t>(enough_threads / outputs, job.terms_are_nearer() ? 8 : 1);
  return std::max<std::size_t>(std::min(wanted, job.terms.count / fewest_terms), 1);
}

void fold(const FoldJob& job, Device device, Stream stream) {
  const DeviceScope scope(device);
  const Launch launch{(job.outputs.space.count * job.parts - 1) / array_threads + 1, array_threads, stream};
  with_word(job.outputs.word_bytes(), [&]<class T>(T /*word*/) {
    const Op op = job.outputs.op;
    launch(op == Op::add   ? fold_kernel<Op::add, T>
           : op == Op::mul ? fold_kernel<Op::mul, T>
                           : fold_kernel<Op::mul_add, T>,
           FoldPass<T>{job, first_modulus<T>(job.outputs), job.outputs.space, job.terms,
                       job.terms_are_nearer()});
  });
}

}  // namespace moduli::detail::cuda
