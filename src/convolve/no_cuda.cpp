// convolve's GPU back end in a build without CUDA, where no GPU is ever present.
#include "convolve/job.hpp"

namespace moduli::detail {

void convolve_on_gpu(const AnyJob& /*job*/, Device device, Workspace /*workspace*/, Stream /*stream*/) {
  require(device);
}

}  // namespace moduli::detail
