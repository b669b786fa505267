#pragma once

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini {

/// Which dtypes a caller's output may have, beside the one that the meta function declared.
enum class OutputCast : uint8_t {
  None,
  /// Any that loses no kind: not float to integer, nor a number to bool.
  SameKind,
};

namespace detail {

/// All that is known of one output: what the caller gave, and what the meta function declared.
struct OutputSlot {
  IntArrayRef sizes() const { return model != nullptr ? model->sizes() : IntArrayRef(own_sizes); }
  /// Empty for contiguous.
  IntArrayRef strides() const {
    return model != nullptr ? model->strides() : IntArrayRef(own_strides);
  }

  OutputSlot() {}  // NOLINT(modernize-use-equals-default): see DimVector

  const TensorBase* given = nullptr;
  const char* name = nullptr;
  /// A new result, or the temporary that stands in for `given`.
  TensorBase owned;
  /// A dense input with the declared geometry, which then needs no copy.
  const TensorBase* model = nullptr;
  ScalarType dtype = ScalarType::Undefined;
  Device device = kCPU;
  bool exact_strides = false;
  bool needs_resize = false;
  bool needs_temporary = false;
  OutputCast cast = OutputCast::None;
  DimVector own_sizes;
  DimVector own_strides;
};

class OutputPolicy;

}  // namespace detail

/// The base of every meta class. A meta function checks its arguments and declares each output.
/// Declaring only records: after it returns, an output policy checks all outputs and only then
/// allocates or resizes, so that a refused call changes nothing.
class AT_API MetaBase {
 public:
  MetaBase() {}  // NOLINT(modernize-use-equals-default): `= default` would let `{}` zero subclasses

  /// Declares an output that the impl fills through whatever strides it has. `strides`, which must
  /// be dense, are used if the output is allocated or resized; empty means contiguous.
  void set_output_raw_strided(int index, IntArrayRef sizes, IntArrayRef strides,
                              TensorOptions options);

  /// Declares an output that the impl gets with exactly these dense strides. A caller's tensor of
  /// another layout is served through a temporary.
  void set_output_strided(int index, IntArrayRef sizes, IntArrayRef strides, TensorOptions options);
  void set_output_contiguous(int index, IntArrayRef sizes, TensorOptions options) {
    set_output_strided(index, sizes, {}, options);
  }

  /// The dtype and device that the caller asked for, by its first output tensor or by a factory's
  /// options. What it left open comes from `defaults`, and a device at last from the backend.
  TensorOptions requested_options(TensorOptions defaults = {}) const;

  /// Lets the tensors be on any devices, and picks the one whose impl runs.
  void run_on(Device device) { impl_device_ = device; }

  /// Lets the caller give an output of another dtype. The impl still gets the declared one.
  void allow_output_cast(int index, OutputCast cast) { slots_[index].cast = cast; }

  /// Called between the policy and the impl, with the outputs that the impl will get.
  template <class... Outputs>
  void bind_outputs(const Outputs&... /*outputs*/) {}

  /// Facts about the impl that the policy needs. A meta function states them with `declare`.
  enum Trait : uint8_t {
    /// Output element i depends only on element i of each input: an output may be an input.
    kElementwise = 1,
    /// The impl reads its outputs, so a temporary starts as a copy of the caller's tensor.
    kReadsOutput = 2,
    /// The impl converts to the output's dtype by itself.
    kConvertsOutput = 4,
    /// A 0-dim CPU tensor may join inputs on another device.
    kTakesCpuScalars = 8,
    /// The impl updates its first input, which the output may therefore be.
    kUpdatesFirstInput = 16,
    /// Every element gets the same value, so the output may be an expanded tensor.
    kUniform = 32,
    /// Inputs and outputs may be complex. Generated code declares it. See Note [Complex tensors].
    kTakesComplex = 64,
    /// On CUDA too, where the impl must then never run a kernel for real numbers on them.
    kTakesComplexOnCuda = 128,
  };
  void declare(unsigned traits) { traits_ |= traits; }

 protected:
  /// Like set_output_raw_strided with the geometry of `model`, a dense input.
  void set_output_like(int index, const TensorBase& model, ScalarType dtype) {
    detail::OutputSlot& slot = slots_[index];
    slot.model = &model;
    slot.dtype = dtype;
    slot.device = model.device();
  }
  ScalarType declared_dtype(int index) const { return slots_[index].dtype; }

 private:
  friend class detail::OutputPolicy;

  // These two are valid only while the policy lives.
  const detail::OutputPolicy* policy_ = nullptr;
  detail::OutputSlot* slots_ = nullptr;
  unsigned traits_ = 0;
  Device impl_device_ = DeviceType::Undefined;
};

}  // namespace at::inline mini
