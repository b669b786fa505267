#include <cfloat>

#include <aten_mini/core/activity.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/pointwise/pointwise_shortcut.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/cpu/tiny_work.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini::detail {
namespace {

/// A call in the element type T, with N inputs of which the first is the model for all tensors.
template <class T, size_t N>
class DenseCall {
 public:
  using Inputs = const TensorBase* const (&)[N];

  AT_INLINE explicit DenseCall(const TensorImpl& model) : model_(model) {}

  AT_INLINE bool take_inputs(Inputs inputs, Constants constants,
                             const PointwiseLoops* const* by_target) {
    const PointwiseLoops& loops = loops_for(model_.numel, by_target);
    loop_ = loops.by_dtype[static_cast<int>(dtype_of<T>)];
    if (loop_ == nullptr || loops.is_predicate || constants.size() > kMaxConstants ||
        !loops.takes(N, constants.size())) [[unlikely]] {
      return false;
    }
    set_tensor(1, model_);
#pragma GCC unroll 4
    for (size_t i = 1; i < N; ++i) {
      const TensorImpl& input = *inputs[i]->unsafeGetTensorImpl();
      if (is_like_model(input)) [[likely]] {
        set_tensor(i + 1, input);
      } else if (inputs[i]->is_wrapped_number() && input.dtype == kDouble) {
        set_number(i + 1, convert<T>(*data_of<double>(input)));
      } else if (inputs[i]->is_wrapped_number() && input.dtype == kLong) {
        set_number(i + 1, convert<T>(*data_of<int64_t>(input)));
      } else {
        return false;
      }
    }
    size_t index = N + 1;
    for (const Scalar* constant : constants) {
      const T value = constant->cast<T>();
      if (constant->isBoolean() || constant->isComplex() || !(__builtin_fabs(value) < FLT_MAX))
        return false;
      set_number(index++, value);
    }
    return true;
  }

  AT_INLINE bool take_output(const TensorImpl& output) {
    if (!is_like_model(output) || output.storage.is_read_only()) return false;
    set_tensor(0, output);
    // By address, which also holds for foreign memory that two storages share.
    const size_t nbytes = model_.numel * sizeof(T);
#pragma GCC unroll 4
    for (size_t i = 1; i <= N; ++i) {
      const size_t distance = reinterpret_cast<uintptr_t>(operands_[i].data) -
                              reinterpret_cast<uintptr_t>(operands_[0].data);
      if (distance + (nbytes - 1) < 2 * nbytes - 1 && distance != 0) return false;
    }
    return true;
  }

  AT_INLINE void set_tensor(size_t index, const TensorImpl& tensor) {
    operands_[index] = {reinterpret_cast<char*>(data_of<T>(tensor)), 0, false};
  }

  AT_INLINE void run(const char* name) const {
    ActivityScope::note_kernel(name, kCPU);
    loop_(operands_, model_.numel, 1);
  }

 private:
  template <class U>
  static AT_INLINE U* data_of(const TensorImpl& tensor) {
    return static_cast<U*>(tensor.storage.data()) + tensor.offset;
  }

  /// Equal element counts settle one of the sizes, which is all that a vector has.
  AT_INLINE bool is_like_model(const TensorImpl& tensor) const {
    if (tensor.traits() != model_.traits() || tensor.numel != model_.numel) return false;
    for (size_t d = 1; d < model_.rank; ++d) {
      if (tensor.dims[d] != model_.dims[d]) return false;
    }
    return true;
  }

  AT_INLINE void set_number(size_t index, T value) {
    numbers_[index] = value;
    operands_[index] = {reinterpret_cast<char*>(numbers_ + index), 0, true};
  }

  const TensorImpl& model_;
  PointwiseLoop loop_;
  Rows operands_[1 + N + kMaxConstants];
  T numbers_[1 + N + kMaxConstants];
};

AT_INLINE bool can_be_model(const TensorImpl& tensor) {
  constexpr unsigned kPlain = TensorImpl::kContiguous | TensorImpl::kCanonical | TensorImpl::kDense;
  return tensor.flags == kPlain && tensor.device.is_cpu() && tensor.numel <= kGrainElements;
}

}  // namespace

template <size_t N>
bool PointwiseShortcut<N>::into(const TensorBase& output, Inputs inputs, Constants constants,
                                const PointwiseLoops* const* by_target, const char* name) {
  const TensorImpl& model = *inputs[0]->unsafeGetTensorImpl();
  const auto attempt = [&]<class T>(DenseCall<T, N>&& call) __attribute__((always_inline)) {
    if (!call.take_inputs(inputs, constants, by_target)) return false;
    if (!call.take_output(*output.unsafeGetTensorImpl())) return false;
    call.run(name);
    return true;
  };
  if (!can_be_model(model)) [[unlikely]]
    return false;
  if (model.dtype == kFloat) [[likely]]
    return attempt(DenseCall<float, N>(model));
  return model.dtype == kDouble && attempt(DenseCall<double, N>(model));
}

template <size_t N>
TensorBase PointwiseShortcut<N>::into_new(Inputs inputs, Constants constants,
                                          const PointwiseLoops* const* by_target,
                                          const char* name) {
  const TensorImpl& model = *inputs[0]->unsafeGetTensorImpl();
  const auto attempt = [&]<class T>(DenseCall<T, N>&& call) __attribute__((always_inline)) {
    if (!call.take_inputs(inputs, constants, by_target)) return TensorBase();
    TensorBase output = allocate_like(*inputs[0], dtype_of<T>, kCPU);
    call.set_tensor(0, *output.unsafeGetTensorImpl());
    call.run(name);
    return output;
  };
  if (!can_be_model(model)) [[unlikely]]
    return {};
  if (model.dtype == kFloat) [[likely]]
    return attempt(DenseCall<float, N>(model));
  return model.dtype == kDouble ? attempt(DenseCall<double, N>(model)) : TensorBase();
}

static_assert(kMaxOperands == 5);
template struct PointwiseShortcut<1>;
template struct PointwiseShortcut<2>;
template struct PointwiseShortcut<3>;
template struct PointwiseShortcut<4>;

}  // namespace at::inline mini::detail
