#pragma once

#include <aten_mini/core/generator.h>
#include <aten_mini/ops/distribution_shapes.h>
#include <aten_mini/structured/loop_nest.h>
#include <aten_mini/structured/meta_base.h>

namespace at::inline mini {

/// The base of an operator whose elements are independent draws. Its meta function declares the
/// output and calls one `draw_` method; `shared_impl: sample` does the rest on every backend.
class AT_API RandomOperatorBase : public MetaBase {
 public:
  enum class Kind : uint8_t { Normal, Uniform, Bernoulli, Integer, Shaped };

  /// A distribution's parameter: one number, or a tensor that broadcasts to the output.
  struct Parameter {
    Parameter() = default;
    Parameter(double number) : value(number) {}
    Parameter(const TensorBase& values) : tensor(&values) {}

    double value = 0;
    const TensorBase* tensor = nullptr;
    /// The tensor's place among the operands of `loops()`.
    int operand = 0;
  };

  // For meta functions. Numbers are checked here, and the values of tensors by the impl.

  void draw_normal(Parameter mean, Parameter std, const std::optional<Generator>& generator);
  void draw_uniform(double from, double to, const std::optional<Generator>& generator);
  void draw_bernoulli(Parameter p, const std::optional<Generator>& generator);
  void draw_integers(int64_t low, int64_t high, const std::optional<Generator>& generator);
  void draw_shaped(distribution::Shape shape, const std::optional<Generator>& generator);

  void bind_outputs(const TensorBase& output);

  // For impls. See Note [The random stream].

  Kind kind() const { return kind_; }
  /// Mean and deviation; from and to; or p.
  const Parameter& parameter(int index) const { return parameters_[index]; }
  distribution::Shape shape() const { return shape_; }
  int64_t low() const { return low_; }
  int64_t high() const { return high_; }
  GeneratorImpl& generator() const { return *generator_; }
  const TensorBase& output() const { return *output_; }
  /// Row-major, over the output and the tensors among the parameters.
  const LoopNest& loops() const { return nest_; }

 private:
  void start(Kind kind, const std::optional<Generator>& generator);

  Kind kind_ = Kind::Uniform;
  Parameter parameters_[2];
  distribution::Shape shape_ = {};
  int64_t low_ = 0;
  int64_t high_ = 0;
  GeneratorImpl* generator_ = nullptr;  // borrowed from the call
  const TensorBase* output_ = nullptr;
  LoopNest nest_;
};

/// The generator of a call that was given `generator`.
AT_API GeneratorImpl& generator_or_default(const std::optional<Generator>& generator);

namespace detail {

/// A custom generator as an impl meets it: words that can be drawn only in order.
class AT_API SequentialWords : public GeneratorImpl {
 public:
  virtual void draw(uint32_t* words, int64_t count) = 0;

 protected:
  SequentialWords() : GeneratorImpl(/*is_custom=*/false) {}
};

}  // namespace detail
}  // namespace at::inline mini
