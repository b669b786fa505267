#pragma once

/// Exports a declaration from the shared library, where everything else is hidden.
#define AT_API __attribute__((visibility("default")))

/// Forces inlining. Code that is built for several instruction sets may share only such functions:
/// the linker could otherwise hand an AVX2 copy to baseline code.
#define AT_INLINE __attribute__((always_inline)) inline

/// The same for a lambda, after its parameters.
#define AT_INLINE_LAMBDA __attribute__((always_inline))

/// Keeps a rare path out of its caller.
#define AT_COLD __attribute__((noinline, cold))

/// Marks a function that both the host and a CUDA device may call. Implies AT_INLINE.
#ifdef __CUDACC__
#define AT_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define AT_HOST_DEVICE AT_INLINE
#endif
