// Compiles a user's source to kernels, and loads them. NVRTC and the driver are opened on demand, so the
// program starts without them.
#include <cuda.h>
#include <nvrtc.h>

#include <memory>

#include "platform/cuda.hpp"
#include "verify/crash.hpp"
#include "verify/shared_library.hpp"
#include "verify/source.hpp"

#define MODULI_IMPORT(library, name) library().function<decltype(name)>(#name)

namespace moduli::verify {
namespace {

const SharedLibrary& nvrtc() {
  static const SharedLibrary library("libnvrtc.so." + std::to_string(CUDA_VERSION / 1000),
                                     "add CUDA's lib64 folder to LD_LIBRARY_PATH, or use --device cpu");
  return library;
}

const SharedLibrary& driver() {
  static const SharedLibrary library("libcuda.so.1", "install NVIDIA's driver, or use --device cpu");
  return library;
}

void require_success(nvrtcResult status) {
  if (status == NVRTC_SUCCESS) return;
  throw std::runtime_error(std::string("NVRTC failed: ") + MODULI_IMPORT(nvrtc, nvrtcGetErrorString)(status));
}

/// The driver's codes have the numbers of the runtime's.
void require_success(CUresult status) { detail::check(static_cast<cudaError_t>(status)); }

void launch(CUfunction kernel, unsigned blocks, unsigned threads, void* argument) {
  require_success(MODULI_IMPORT(driver, cuLaunchKernel)(kernel, blocks, 1, 1, threads, 1, 1, 0, nullptr,
                                                        &argument, nullptr));
}

}  // namespace

std::string compile_for_gpu(const Source& source, int architecture) {
  std::vector<Header> headers = embedded_headers();
  for (Header& header : nvrtc_standard_headers()) headers.push_back(std::move(header));
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const Header& header : headers) {
    names.push_back(header.name.c_str());
    texts.push_back(header.text.c_str());
  }
  nvrtcProgram program = nullptr;
  require_success(MODULI_IMPORT(nvrtc, nvrtcCreateProgram)(&program, source.unit.c_str(), "unit.cu",
                                                           static_cast<int>(headers.size()), texts.data(),
                                                           names.data()));
  const std::shared_ptr<nvrtcProgram> owner(&program, MODULI_IMPORT(nvrtc, nvrtcDestroyProgram));

  const std::string target = "--gpu-architecture=sm_" + std::to_string(architecture);
  const std::string own_headers = "--include-path=" + source.folder();
  const std::vector<const char*> options = {
      "--std=c++20",  "--fmad=false",      "--device-int128",     "--device-as-default-execution-space",
      target.c_str(), own_headers.c_str(), MODULI_TOOLKIT_OPTIONS};
  if (MODULI_IMPORT(nvrtc, nvrtcCompileProgram)(program, static_cast<int>(options.size()), options.data()) !=
      NVRTC_SUCCESS) {
    std::size_t size = 0;
    require_success(MODULI_IMPORT(nvrtc, nvrtcGetProgramLogSize)(program, &size));
    std::vector<char> log(size);
    require_success(MODULI_IMPORT(nvrtc, nvrtcGetProgramLog)(program, log.data()));
    throw std::invalid_argument("'" + source.file.string() + "' does not compile:\n" + log.data());
  }
  std::size_t size = 0;
  require_success(MODULI_IMPORT(nvrtc, nvrtcGetCUBINSize)(program, &size));
  std::string code(size, '\0');
  require_success(MODULI_IMPORT(nvrtc, nvrtcGetCUBIN)(program, code.data()));
  return code;
}

Subject load_on_gpu(const Source& source, Device device) {
  const int architecture = 10 * detail::attribute(device, cudaDevAttrComputeCapabilityMajor) +
                           detail::attribute(device, cudaDevAttrComputeCapabilityMinor);
  CUmodule module = nullptr;
  require_success(
      MODULI_IMPORT(driver, cuModuleLoadData)(&module, compile_for_gpu(source, architecture).data()));
  const auto kernel = [&](const char* name) {
    CUfunction found = nullptr;
    require_success(MODULI_IMPORT(driver, cuModuleGetFunction)(&found, module, name));
    return found;
  };
  const DeviceArray<unsigned long long> defined(1, device);
  unsigned long long* address = defined.data();
  launch(kernel("moduli_list"), 1, 1, &address);
  return {device, defined.to_host()[0], [evaluate = kernel("moduli_evaluate")](Batch batch) {
            launch(evaluate, grid_blocks, block_threads, &batch);
            if (const cudaError_t status = cudaStreamSynchronize(nullptr); status != cudaSuccess) {
              throw std::runtime_error(crash_message(batch.overload) + cudaGetErrorString(status));
            }
          }};
}

}  // namespace moduli::verify
