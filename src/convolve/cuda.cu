// convolve's steps on a GPU.
#include "convolve/job.hpp"
#include "platform/launch.cuh"
#include "platform/streams.hpp"

namespace moduli::detail {
namespace {

struct GpuBackend {
  Device device;
  Stream stream;

  template <class Step>
  void for_each(std::size_t count, const Step& step) const {
    cuda::for_each(count, step, stream);
  }

  template <class W>
  void square(const NttPlan<W>& transform, W* row) const {
    transform.gpu(device).square(row, 1, stream);
  }

  template <class W>
  void multiply(const NttPlan<W>& transform, W* row, W* spent) const {
    const Workspace in_place(reinterpret_cast<std::byte*>(spent), transform.spec().length * sizeof(W));
    transform.gpu(device).multiply(row, 1, spent, 1, in_place, stream);
  }
};

}  // namespace

void convolve_on_gpu(const AnyJob& job, Device device, Workspace workspace, Stream stream) {
  const DeviceScope scope(device);
  std::visit(
      [&]<class J>(const J& planned) {
        using W = typename J::TransformWord;
        if (is_capturing(stream)) {
          for (const auto& transform : planned.transforms) transform->mark_captured();
        }
        const Scratch scratch(workspace, planned.scratch_words() * sizeof(W), device, stream);
        run_job(GpuBackend{device, stream}, planned, scratch.as<W>().data());
      },
      job);
}

}  // namespace moduli::detail
