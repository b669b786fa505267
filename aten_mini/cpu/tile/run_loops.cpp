#include <aten_mini/cpu/tile/run_loops.h>
#include <aten_mini/cpu/vec/native.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

template <class T>
void fill(char* to, const char* from, int64_t count) {
  const T value = native::load<T>(from);
  const int64_t nbytes = count * int64_t{sizeof(T)};
  // The C library knows how to write whole cache lines without reading them first.
  if (value == static_cast<T>(static_cast<uint8_t>(value) * 0x0101010101010101U)) {
    __builtin_memset(to, static_cast<uint8_t>(value), nbytes);
    return;
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) reinterpret_cast<T*>(to)[i] = value;
}

template <class T>
void reverse(char* __restrict to, const char* __restrict from, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    reinterpret_cast<T*>(to)[i] = reinterpret_cast<const T*>(from)[-i];
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::RunLoops detail::RunKernel<cpu::kTarget>::loops = {
    {cpu::fill<uint8_t>, cpu::fill<uint16_t>, cpu::fill<uint32_t>, cpu::fill<uint64_t>},
    {cpu::reverse<uint8_t>, cpu::reverse<uint16_t>, cpu::reverse<uint32_t>,
     cpu::reverse<uint64_t>}};

}  // namespace at::inline mini
