// What lets one source compile for the host and inside a GPU kernel.
#pragma once

#if defined(__CUDACC__) || defined(__HIPCC__)
#define MODULI_HOST_DEVICE __host__ __device__
#else
#define MODULI_HOST_DEVICE
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define MODULI_IN_KERNEL 1
#else
#define MODULI_IN_KERNEL 0
#endif

/// A function for the host and for kernels.
#define MODULI_FN MODULI_HOST_DEVICE inline

/// The same, for a formula whose operands must stay in registers.
#define MODULI_INLINE MODULI_HOST_DEVICE inline __attribute__((always_inline))

/// The same, for one that is long or seldom runs.
#define MODULI_OUT_OF_LINE MODULI_HOST_DEVICE __attribute__((noinline))

/// Before a short loop over an array that must stay in registers.
#if MODULI_IN_KERNEL || defined(__clang__)
#define MODULI_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define MODULI_UNROLL
#else
#define MODULI_UNROLL _Pragma("GCC unroll 32")
#endif

// NVRTC has them only on request.
#if !defined(__CUDACC_RTC__)
namespace moduli {

__extension__ using u128 = unsigned __int128;
__extension__ using i128 = __int128;

}  // namespace moduli
#endif
