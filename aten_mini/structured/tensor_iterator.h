#pragma once

#include <aten_mini/structured/loop_nest.h>
#include <aten_mini/structured/meta_base.h>

// Note [Dtypes of an iterator]
// A value goes from its tensor's dtype to the common dtype, and from there to the compute dtype in
// which the formula runs. The result goes to the result dtype, and from there to the output's.
// Most of these steps are usually nothing. An input for which `skips_common_dtype` holds goes
// straight to the compute dtype: in arithmetic, a scalar is not rounded to 16 bits first.

namespace at::inline mini {

/// How a pointwise operator finds its common dtype.
enum class Promotion : uint8_t {
  /// PyTorch's type promotion.
  Common,
  /// The same, but integers and bools become the default floating dtype.
  Float,
  /// The inputs must share one dtype.
  None,
};

/// The `pointwise` entry of an operator's YAML.
struct PointwiseRules {
  /// The common dtypes for which there is a loop.
  Dtypes dtypes = Dtypes::All;
  Promotion promotion = Promotion::Common;
  /// Whether the formula returns a truth value, and the result is bool.
  bool is_predicate = false;
  OutputCast output_cast = OutputCast::SameKind;
  /// Whether complex inputs give a real result.
  bool is_result_real = false;

  // For a hand-written meta function to set.

  /// Takes the place of promotion.
  ScalarType common_dtype = ScalarType::Undefined;
  /// Whether a new result is contiguous whatever the inputs are.
  bool is_result_contiguous = false;
};

/// The most numbers that a formula takes after its tensors.
inline constexpr int kMaxConstants = 3;

/// The base of an operator that is its own iterator. Its meta function calls one `build_` method,
/// which declares the only output. The impl then finds here the operands and the loops over them.
/// Inputs are borrowed, and addresses are read at each run, so an impl can be run again.
class AT_API TensorIteratorBase : public MetaBase {
 public:
  // For meta functions.

  /// Broadcasts and promotes the inputs. The output gets the strides that PyTorch would give it.
  void build_pointwise(std::initializer_list<const TensorBase*> inputs, PointwiseRules rules);

  /// Appends a number to the formula's arguments. It must fit the common dtype, or the compute
  /// dtype for 16-bit floats; `argument` names it in the error.
  void add_constant(const Scalar& value, const char* argument);

  /// Picks among the `formulas` of the YAML entry.
  void select_formula(int index) { formula_ = static_cast<uint8_t>(index); }

  /// Reduces `input` over `dims`, or over all dimensions if there are none, in `dtype`.
  void build_reduction(const TensorBase& input, OptionalIntArrayRef dims, bool keepdim,
                       ScalarType dtype);

  /// The same over the dimensions whose bits are set in `dims`, which may be none.
  void build_masked_reduction(const TensorBase& input, uint64_t dims, bool keepdim,
                              ScalarType dtype);

  /// Iterates over the output and `inputs` as they are, without promotion. The caller has declared
  /// the output, and has checked that the inputs broadcast to it.
  void build_elementwise(std::initializer_list<const TensorBase*> inputs);

  void bind_outputs(const TensorBase& output);

  /// For an impl: makes this the same reduction as the complex `whole`, over one part of its
  /// tensors.
  void bind_reduction_like(const TensorIteratorBase& whole, const TensorBase& output,
                           const TensorBase& input);

  // For impls. See Note [Dtypes of an iterator].

  const LoopNest& loops() const { return nest_; }
  /// Operand 0 is the output, and the inputs follow.
  int operand_count() const { return operand_count_; }
  const TensorBase& operand(int index) const { return *operands_[index]; }
  const TensorBase& output() const { return *operands_[0]; }
  ArrayRef<Scalar> constants() const { return {constants_.values, constant_count_}; }
  int formula() const { return formula_; }

  ScalarType common_dtype() const { return common_dtype_; }
  bool is_complex() const { return isComplexType(common_dtype_); }
  ScalarType result_dtype() const { return result_dtype_; }
  bool skips_common_dtype(int index) const {
    return operand(index).dim() == 0 && isReducedFloatingType(result_dtype_) && !is_reduction_;
  }

  /// Whether there is one loop, over which the output is dense and of the result dtype, and each
  /// input is either dense and of the common dtype, or a wrapped number. A shortcut for tiny calls:
  /// it may be false though all of that holds.
  bool is_trivial() const { return is_trivial_; }

 private:
  bool try_build_trivial(PointwiseRules rules);
  void build_general(PointwiseRules rules);
  void set_inputs(std::initializer_list<const TensorBase*> inputs);

  union Constants {  // left uninitialised
    Constants() {}
    Scalar values[kMaxConstants];
  };

  const TensorBase* operands_[kMaxOperands];
  uint64_t reduced_dims_;
  uint8_t operand_count_ = 1;
  uint8_t constant_count_ = 0;
  uint8_t formula_ = 0;
  ScalarType common_dtype_ = ScalarType::Undefined;
  ScalarType result_dtype_ = ScalarType::Undefined;
  bool is_trivial_ = false;
  bool is_reduction_ = false;
  Constants constants_;
  LoopNest nest_;
};

}  // namespace at::inline mini
