#pragma once

#include <aten_mini/Tensor.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/backend.h>
#include <aten_mini/structured/meta_base.h>

// What generated kernels call for the forms that `autogen` derives from views and composites.

namespace at::inline mini::detail {

/// The in-place form of a view: `self` takes the geometry of `view`.
AT_API Tensor& become(Tensor& self, const Tensor& view);

/// Contiguous copies, which share nothing with their sources.
AT_API Tensor copy_of(Backend backend, const Tensor& source);
AT_API std::vector<Tensor> copy_of(Backend backend, std::vector<Tensor> sources);

/// Copies results to the caller's tensors, by the rules of `out=`: all are checked before any is
/// resized or written. As in PyTorch, a list may always be of other dtypes.
AT_API void copy_into(const char* name, Backend backend, TensorList results, TensorList outs,
                      OutputCast cast = OutputCast::SameKind, bool is_list = true);

inline Tensor& copy_into(const char* name, Backend backend, const Tensor& result, Tensor& out,
                         OutputCast cast = OutputCast::None) {
  copy_into(name, backend, TensorList(result), TensorList(out), cast, /*is_list=*/false);
  return out;
}

template <class... T>
std::tuple<T&...> copy_into(const char* name, Backend backend, const std::tuple<T...>& results,
                            std::tuple<T&...> outs, OutputCast cast = OutputCast::None) {
  const auto as_list = [](const auto&... tensors) { return std::vector<Tensor>{tensors...}; };
  copy_into(name, backend, std::apply(as_list, results), std::apply(as_list, outs), cast, false);
  return outs;
}

/// What meta and impl get for a `Tensor?`.
AT_API const TensorBase& or_undefined(const std::optional<Tensor>& tensor);

}  // namespace at::inline mini::detail
