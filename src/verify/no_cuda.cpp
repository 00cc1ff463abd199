#include "verify/backend.hpp"

namespace moduli::verify {

Backend cuda_backend(Device device) {
  require(device);
  return {};
}

}  // namespace moduli::verify
