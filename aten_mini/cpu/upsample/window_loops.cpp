#include <aten_mini/cpu/upsample/window_loops.h>
#include <aten_mini/cpu/vec/native.h>

namespace at::inline mini::detail {
namespace {

#ifdef AT_CPU_HAS_HALF_AND_LOOKUP

void gather(char* to, const char* from, const int64_t* starts, const uint8_t* picks,
            int64_t pieces) {
  namespace native = cpu::native;
#pragma GCC unroll 4
  for (int64_t i = 0; i < pieces; ++i) {
    const auto window = native::load<native::Bytes16>(from + starts[i]);
    const auto indices = native::load<native::Bytes16>(picks + i * kWindowBytes);
    native::store(to + i * kWindowBytes, native::look_up(window, indices));
  }
}

#else

constexpr decltype(WindowGatherLoops::gather) gather = nullptr;

#endif

}  // namespace

template <>
constinit const WindowGatherLoops WindowGatherKernel<cpu::kTarget>::loops = {gather};

}  // namespace at::inline mini::detail
