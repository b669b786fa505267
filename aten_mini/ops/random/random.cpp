// The meta functions of the random operators, and the base that they share.

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/bernoulli.h>
#include <aten_mini/native/cauchy.h>
#include <aten_mini/native/exponential.h>
#include <aten_mini/native/geometric.h>
#include <aten_mini/native/log_normal.h>
#include <aten_mini/native/multinomial.h>
#include <aten_mini/native/normal.h>
#include <aten_mini/native/rand.h>
#include <aten_mini/native/rand_like.h>
#include <aten_mini/native/randint.h>
#include <aten_mini/native/randint_like.h>
#include <aten_mini/native/randn_like.h>
#include <aten_mini/native/random.h>
#include <aten_mini/native/randperm.h>
#include <aten_mini/native/uniform.h>
#include <aten_mini/ops/distributions.h>
#include <aten_mini/ops/factory/factory.h>
#include <aten_mini/structured/result_strides.h>

namespace at::inline mini {

using MaybeGenerator = const std::optional<Generator>&;

GeneratorImpl& generator_or_default(MaybeGenerator generator) {
  return (generator && generator->defined() ? *generator : default_generator()).impl();
}

void RandomOperatorBase::start(Kind kind, MaybeGenerator generator) {
  kind_ = kind;
  generator_ = &generator_or_default(generator);
  declare(kElementwise);
}

void RandomOperatorBase::draw_normal(Parameter mean, Parameter std, MaybeGenerator generator) {
  check_dtype(declared_dtype(0), Dtypes::Floating | Dtypes::Complex);
  if (std.tensor == nullptr) distribution::check_deviation(std.value);
  if (isComplexType(declared_dtype(0)))
    std.value *= __builtin_sqrt(0.5);  // each part has half the variance
  start(Kind::Normal, generator);
  parameters_[0] = mean;
  parameters_[1] = std;
}

void RandomOperatorBase::draw_uniform(double from, double to, MaybeGenerator generator) {
  distribution::check_interval(from, to, toRealValueType(declared_dtype(0)));
  start(Kind::Uniform, generator);
  parameters_[0] = from;
  parameters_[1] = to;
}

void RandomOperatorBase::draw_bernoulli(Parameter p, MaybeGenerator generator) {
  if (p.tensor == nullptr) {
    distribution::check_probability(p.value);
  } else {
    check_dtype(p.tensor->dtype(), Dtypes::Floating);
  }
  start(Kind::Bernoulli, generator);
  parameters_[0] = p;
}

void RandomOperatorBase::draw_integers(int64_t low, int64_t high, MaybeGenerator generator) {
  distribution::check_integers(low, high, declared_dtype(0));
  start(Kind::Integer, generator);
  low_ = low;
  high_ = high;
}

void RandomOperatorBase::draw_shaped(distribution::Shape shape, MaybeGenerator generator) {
  const bool counts = shape.kind == distribution::Shape::Kind::Geometric;
  check_dtype(declared_dtype(0), counts ? Dtypes::Numeric : Dtypes::Floating);
  start(Kind::Shaped, generator);
  shape_ = shape;
  parameters_[0] = 0.0;
  parameters_[1] = 1.0;
}

void RandomOperatorBase::bind_outputs(const TensorBase& output) {
  output_ = &output;
  const TensorBase* operands[3] = {&output};
  int count = 1;
  for (Parameter& parameter : parameters_) {
    if (parameter.tensor == nullptr) continue;
    parameter.operand = count;
    operands[count++] = parameter.tensor;
  }
  nest_.build_row_major(ArrayRef<const TensorBase*>(operands, count));
}

namespace native {
namespace {

using ShapeKind = distribution::Shape::Kind;

/// A contiguous output on the device of `model`, and of its dtype unless `out=` has another.
void declare_after(MetaBase& op, const TensorBase& model, IntArrayRef shape) {
  const ScalarType dtype = op.requested_options(model.options()).dtype();
  op.set_output_raw_strided(0, shape, {}, model.options().dtype(dtype));
}

void declare_as(MetaBase& op, const TensorBase& self) {
  op.set_output_raw_strided(0, self.sizes(), strides_like(self), self.options());
}

/// One more than the last of the integers from 0 on that `dtype` holds, as far as int64 allows.
int64_t end_of_exact_integers(ScalarType dtype) {
  if (dtype == kLong) return INT64_MAX;
  if (dtype == kBool) return 2;
  if (isFloatingType(dtype)) return (int64_t{1} << detail::row_of(dtype).precision) + 1;
  return int64_t{1} << (8 * elementSize(dtype) - (dtype == kByte ? 0 : 1));
}

}  // namespace

void normal_Tensor_float_meta::meta(const TensorBase& mean, double std, MaybeGenerator generator) {
  declare_after(*this, mean, mean.sizes());
  draw_normal(mean, std, generator);
}

void normal_float_Tensor_meta::meta(double mean, const TensorBase& std, MaybeGenerator generator) {
  declare_after(*this, std, std.sizes());
  draw_normal(mean, std, generator);
}

void normal_Tensor_Tensor_meta::meta(const TensorBase& mean, const TensorBase& std,
                                     MaybeGenerator generator) {
  declare_after(*this, mean, broadcast_shapes(mean.sizes(), std.sizes()));
  draw_normal(mean, std, generator);
}

void normal_float_float_meta::meta(double mean, double std, IntArrayRef size,
                                   MaybeGenerator generator) {
  declare_new(*this, size, {}, {});
  draw_normal(mean, std, generator);
}

void normal_meta::meta(const TensorBase& self, double mean, double std, MaybeGenerator generator) {
  declare_as(*this, self);
  draw_normal(mean, std, generator);
}

void randn_like_generator_meta::meta(const TensorBase& self, MaybeGenerator generator,
                                     std::optional<MemoryFormat> memory_format) {
  declare_like(*this, self, memory_format);
  draw_normal(0.0, 1.0, generator);
}

void uniform_meta::meta(const TensorBase& self, double from, double to, MaybeGenerator generator) {
  declare_as(*this, self);
  draw_uniform(from, to, generator);
}

void rand_generator_meta::meta(IntArrayRef size, MaybeGenerator generator) {
  declare_new(*this, size, {}, {});
  draw_uniform(0, 1, generator);
}

void rand_like_generator_meta::meta(const TensorBase& self, MaybeGenerator generator,
                                    std::optional<MemoryFormat> memory_format) {
  declare_like(*this, self, memory_format);
  draw_uniform(0, 1, generator);
}

void bernoulli_meta::meta(const TensorBase& self, MaybeGenerator generator) {
  declare_after(*this, self, self.sizes());
  draw_bernoulli(self, generator);
}

void bernoulli_Tensor_meta::meta(const TensorBase& self, const TensorBase& p,
                                 MaybeGenerator generator) {
  check(is_expandable_to(p.sizes(), self.sizes()), "p must broadcast to the shape of self, ",
        self.sizes(), ", got shape ", p.sizes());
  declare_as(*this, self);
  draw_bernoulli(p, generator);
}

void bernoulli_float_meta::meta(const TensorBase& self, double p, MaybeGenerator generator) {
  set_output_raw_strided(0, self.sizes(), {}, self.options());
  draw_bernoulli(p, generator);
}

void randint_low_generator_meta::meta(int64_t low, int64_t high, IntArrayRef size,
                                      MaybeGenerator generator) {
  declare_new(*this, size, {}, kLong);
  draw_integers(low, high, generator);
}

void randint_like_low_generator_dtype_meta::meta(const TensorBase& self, int64_t low, int64_t high,
                                                 MaybeGenerator generator,
                                                 std::optional<MemoryFormat> memory_format) {
  declare_like(*this, self, memory_format);
  draw_integers(low, high, generator);
}

void random_from_meta::meta(const TensorBase& self, int64_t from, std::optional<int64_t> to,
                            MaybeGenerator generator) {
  declare_as(*this, self);
  draw_integers(from, to.value_or(end_of_exact_integers(self.dtype())), generator);
}

void exponential_meta::meta(const TensorBase& self, double lambd, MaybeGenerator generator) {
  check(lambd > 0, "lambd must be positive, got ", lambd);
  declare_as(*this, self);
  draw_shaped({ShapeKind::Exponential, 0, 1 / lambd}, generator);
}

void geometric_meta::meta(const TensorBase& self, double p, MaybeGenerator generator) {
  check(p > 0 && p < 1, "p must be above 0 and below 1, got ", p);
  declare_as(*this, self);
  draw_shaped({ShapeKind::Geometric, 0, -1 / __builtin_log1p(-p)}, generator);
}

void log_normal_meta::meta(const TensorBase& self, double mean, double std,
                           MaybeGenerator generator) {
  check(std > 0, "std must be positive, got ", std);
  declare_as(*this, self);
  draw_shaped({ShapeKind::LogNormal, mean, std}, generator);
}

void cauchy_meta::meta(const TensorBase& self, double median, double sigma,
                       MaybeGenerator generator) {
  check(sigma > 0, "sigma must be positive, got ", sigma);
  declare_as(*this, self);
  draw_shaped({ShapeKind::Cauchy, median, sigma}, generator);
}

void multinomial_meta::meta(const TensorBase& self, int64_t num_samples, bool replacement,
                            MaybeGenerator /*generator*/) {
  check(self.dim() == 1 || self.dim() == 2, "self must have 1 or 2 dimensions, got shape ",
        self.sizes());
  check(self.is_floating_point(), "self must be floating, got ", self.dtype());
  check(num_samples > 0, "num_samples must be positive, got ", num_samples);
  check(self.size(-1) > 0, "self has no category to draw, with shape ", self.sizes());
  check(replacement || num_samples <= self.size(-1), "without replacement, ", self.size(-1),
        " categories cannot give ", num_samples, " samples");
  DimVector shape(self.sizes());
  shape.back() = num_samples;
  set_output_raw_strided(0, shape, {}, self.options().dtype(kLong));
}

void randperm_generator_meta::meta(int64_t n, MaybeGenerator /*generator*/) {
  check(n >= 0, "n cannot be negative, got ", n);
  const TensorOptions options = requested_options(kLong);
  check_dtype(options.dtype(), Dtypes::Numeric);
  if (n > 0) distribution::check_integers(0, n, options.dtype());
  set_output_contiguous(0, n, options);
}

}  // namespace native
}  // namespace at::inline mini
