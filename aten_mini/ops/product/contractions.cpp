// The products of vectors and of tensors that come down to matrix products.

#include <algorithm>
#include <string>

#include <aten_mini/native/matmul_functions.h>
#include <aten_mini/ops/composite.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

/// `tensor` as a matrix, with the dimensions `first` as its rows and `second` as its columns.
Tensor as_matrix(Backend backend, const Tensor& tensor, IntArrayRef first, IntArrayRef second) {
  const auto count = [&](IntArrayRef dims) {
    DimVector sizes;
    for (const int64_t d : dims) sizes.push_back(tensor.size(d));
    return checked_numel(sizes);
  };
  DimVector order(first);
  order.append(second);
  return via::reshape(backend, via::permute(backend, tensor, order), {count(first), count(second)});
}

/// The dimensions that are not among `dims`, whose sizes are appended to `shape`.
DimVector free_dims(const Tensor& tensor, IntArrayRef dims, DimVector& shape) {
  const uint64_t contracted = dim_mask(dims, tensor.dim(), "dims");
  DimVector others;
  for (int64_t d = 0; d < tensor.dim(); ++d) {
    if (((contracted >> d) & 1U) != 0) continue;
    others.push_back(d);
    shape.push_back(tensor.size(d));
  }
  return others;
}

void check_matrix_and_vector(const Tensor& matrix, const Tensor& vector) {
  check(matrix.dim() == 2 && vector.dim() == 1 && matrix.size(1) == vector.size(0),
        "the factors must have the shapes [N, M] and [M], got ", matrix.sizes(), " and ",
        vector.sizes());
}

/// Multiplies a chain of matrices in the order that takes the fewest operations.
class Chain {
 public:
  explicit Chain(TensorList factors)
      : factors_(factors), count_(factors.size()), best_(count_ * count_) {
    const auto size = [&](size_t i, int64_t d) { return static_cast<double>(factors[i].size(d)); };
    for (size_t last = 1; last < count_; ++last) {
      for (size_t first = last; first-- > 0;) {
        for (size_t cut = first; cut < last; ++cut) {
          const double cost = best(first, cut).cost + best(cut + 1, last).cost +
                              size(first, 0) * size(cut, 1) * size(last, 1);
          if (cut == first || cost < best(first, last).cost) best(first, last) = {cost, cut};
        }
      }
    }
  }

  Tensor product(Backend backend, size_t first, size_t last) {
    if (first == last) return factors_[first];
    const size_t cut = best(first, last).cut;
    return via::mm(backend, product(backend, first, cut), product(backend, cut + 1, last));
  }

 private:
  struct Choice {
    double cost;
    size_t cut;
  };

  Choice& best(size_t first, size_t last) { return best_[first * count_ + last]; }

  TensorList factors_;
  size_t count_;
  std::vector<Choice> best_;
};

}  // namespace

Tensor vdot(Backend backend, const Tensor& self, const Tensor& other) {
  return via::dot(backend, via::conj(backend, self), other);
}

Tensor mv(Backend backend, const Tensor& self, const Tensor& vec) {
  check_matrix_and_vector(self, vec);
  return via::matmul(backend, self, vec);
}

Tensor addmv(Backend backend, const Tensor& self, const Tensor& mat, const Tensor& vec,
             const Scalar& beta, const Scalar& alpha) {
  check_matrix_and_vector(mat, vec);
  check(is_expandable_to(self.sizes(), mat.size(0)), "self must broadcast to the ", mat.size(0),
        " rows of mat, got shape ", self.sizes());
  const Tensor column = via::addmm(backend, via::unsqueeze(backend, self, -1), mat,
                                   via::unsqueeze(backend, vec, 1), beta, alpha);
  return via::squeeze(backend, column, 1);
}

Tensor& addmv_(Backend backend, Tensor& self, const Tensor& mat, const Tensor& vec,
               const Scalar& beta, const Scalar& alpha) {
  return assign(backend, self, addmv(backend, self, mat, vec, beta, alpha));
}

Tensor addr(Backend backend, const Tensor& self, const Tensor& vec1, const Tensor& vec2,
            const Scalar& beta, const Scalar& alpha) {
  check(vec1.dim() == 1 && vec2.dim() == 1, "vec1 and vec2 must have 1 dimension, got shapes ",
        vec1.sizes(), " and ", vec2.sizes());
  const DimVector shape = {vec1.size(0), vec2.size(0)};
  check(is_expandable_to(self.sizes(), shape), "self must broadcast to the shape of the product, ",
        shape, ", got shape ", self.sizes());
  const ScalarType dtype = promote_types(self.dtype(), promote_types(vec1.dtype(), vec2.dtype()));
  for (const Scalar& factor : {beta, alpha}) {
    check((!factor.isBoolean() || dtype == kBool) &&
              (!factor.isFloatingPoint() || isFloatingType(dtype)),
          "beta and alpha must be of the kind of ", dtype, ", got ", factor);
  }
  // Bools are counted, and 16-bit floats are rounded once.
  const ScalarType wide =
      dtype == kBool || isReducedFloatingType(dtype) ? compute_dtype(dtype) : dtype;
  const auto scaled = [&](const Tensor& tensor, const Scalar& factor) {
    const Tensor term = via::to(backend, tensor, wide);
    const Scalar value = dtype == kBool ? factor.toBool() : factor;
    return value.toDouble() == 1 ? term : via::mul(backend, term, value);
  };
  const Tensor column = via::unsqueeze(backend, scaled(vec1, alpha), 1);
  const Tensor row = via::to(backend, vec2, wide);
  const Tensor result = beta.toDouble() == 0
                            ? via::mul(backend, column, row)
                            : via::addcmul(backend, scaled(self, beta), column, row);
  return via::to(backend, result, dtype);
}

Tensor& addr_(Backend backend, Tensor& self, const Tensor& vec1, const Tensor& vec2,
              const Scalar& beta, const Scalar& alpha) {
  return assign(backend, self, addr(backend, self, vec1, vec2, beta, alpha));
}

Tensor addbmm(Backend backend, const Tensor& self, const Tensor& batch1, const Tensor& batch2,
              const Scalar& beta, const Scalar& alpha) {
  check(batch1.dim() == 3 && batch2.dim() == 3 && batch1.size(0) == batch2.size(0) &&
            batch1.size(2) == batch2.size(1),
        "the factors must have the shapes [B, N, M] and [B, M, P], got ", batch1.sizes(), " and ",
        batch2.sizes());
  return via::addmm(backend, self, as_matrix(backend, batch1, {1}, {0, 2}),
                    as_matrix(backend, batch2, {0, 1}, {2}), beta, alpha);
}

Tensor& addbmm_(Backend backend, Tensor& self, const Tensor& batch1, const Tensor& batch2,
                const Scalar& beta, const Scalar& alpha) {
  return assign(backend, self, addbmm(backend, self, batch1, batch2, beta, alpha));
}

Tensor tensordot(Backend backend, const Tensor& self, const Tensor& other, IntArrayRef dims_self,
                 IntArrayRef dims_other) {
  check(dims_self.size() == dims_other.size(), "the lists of dimensions must be equally long, got ",
        dims_self, " and ", dims_other);
  check(self.dtype() == other.dtype(), "the factors must share one dtype, got ", self.dtype(),
        " and ", other.dtype());
  Tensor left = self;
  Tensor right = other;
  for (size_t i = 0; i < dims_self.size(); ++i) {
    const int64_t ours = self.size(dims_self[i]);
    const int64_t theirs = other.size(dims_other[i]);
    if (ours == theirs) continue;
    check(ours == 1 || theirs == 1, "dimension ", dims_self[i], " of shape ", self.sizes(),
          " cannot be contracted with dimension ", dims_other[i], " of shape ", other.sizes());
    Tensor& longer = ours == 1 ? right : left;
    longer = via::sum(backend, longer, (ours == 1 ? dims_other : dims_self)[i], true, self.dtype());
  }
  DimVector shape;
  const DimVector rows = free_dims(left, dims_self, shape);
  const DimVector columns = free_dims(right, dims_other, shape);
  const Tensor product = via::mm(backend, as_matrix(backend, left, rows, dims_self),
                                 as_matrix(backend, right, dims_other, columns));
  return via::view(backend, product, shape);
}

Tensor inner(Backend backend, const Tensor& self, const Tensor& other) {
  if (self.dim() == 0 || other.dim() == 0) return via::mul(backend, self, other);
  check(self.size(-1) == other.size(-1), "the last sizes must agree, got shapes ", self.sizes(),
        " and ", other.sizes());
  return tensordot(backend, self, other, {-1}, {-1});
}

Tensor& inner_out(Backend backend, const Tensor& self, const Tensor& other, Tensor& out) {
  if (self.dim() == 0 || other.dim() == 0) return via::mul_out(backend, out, self, other);
  return detail::copy_into("inner", backend, inner(backend, self, other), out);
}

Tensor bilinear(Backend backend, const Tensor& input1, const Tensor& input2, const Tensor& weight,
                const std::optional<Tensor>& bias) {
  const auto batch = [](const Tensor& t) { return t.sizes().slice(0, t.sizes().size() - 1); };
  check(input1.dim() > 0 && input2.dim() > 0 && weight.dim() == 3 &&
            batch(input1) == batch(input2) && input1.size(-1) == weight.size(1) &&
            input2.size(-1) == weight.size(2),
        "input1, input2 and weight must have the shapes [..., A], [..., B] and [out, A, B], got ",
        input1.sizes(), ", ", input2.sizes(), " and ", weight.sizes());
  check(input1.dtype() == weight.dtype() && input2.dtype() == weight.dtype(),
        "input1, input2 and weight must share one dtype, got ", input1.dtype(), ", ",
        input2.dtype(), " and ", weight.dtype());
  const int64_t outputs = weight.size(0);
  check(
      !is_given(bias) || (bias->sizes() == IntArrayRef(outputs) && bias->dtype() == weight.dtype()),
      "bias must be a ", weight.dtype(), " for each of the ", outputs, " outputs");
  DimVector shape(batch(input1));
  const int64_t count = checked_numel(shape);
  shape.push_back(outputs);
  const Tensor halfway = via::linear(backend, widened(backend, input2),
                                     as_matrix(backend, widened(backend, weight), {0, 1}, {2}));
  Tensor result = via::view(
      backend,
      via::bmm(backend, via::reshape(backend, halfway, {count, outputs, weight.size(1)}),
               via::reshape(backend, widened(backend, input1), {count, weight.size(1), 1})),
      shape);
  if (is_given(bias)) via::add_(backend, result, *bias);
  return via::to(backend, result, weight.dtype());
}

/// What PyTorch decomposes `bilinear` into. Each factor lacks the dimensions in its list.
Tensor _trilinear(Backend backend, const Tensor& i1, const Tensor& i2, const Tensor& i3,
                  IntArrayRef expand1, IntArrayRef expand2, IntArrayRef expand3, IntArrayRef sumdim,
                  int64_t /*unroll_dim*/) {
  constexpr int64_t kLetters = 26;
  const int64_t rank = i1.dim() + static_cast<int64_t>(expand1.size());
  check(rank <= kLetters, "the product can have at most ", kLetters, " dimensions, got ", rank);
  check(i1.dtype() == i2.dtype() && i1.dtype() == i3.dtype(),
        "the factors must share one dtype, got ", i1.dtype(), ", ", i2.dtype(), " and ",
        i3.dtype());
  std::string equation;
  const auto add_all_but = [&](IntArrayRef dims, const char* end) {
    const uint64_t lacking = dim_mask(dims, rank);
    for (int64_t d = 0; d < rank; ++d) {
      if (((lacking >> d) & 1U) == 0) equation += static_cast<char>('a' + d);
    }
    equation += end;
  };
  add_all_but(expand1, ",");
  add_all_but(expand2, ",");
  add_all_but(expand3, "->");
  add_all_but(sumdim, "");
  const Tensor product = via::einsum(
      backend, equation, {widened(backend, i1), widened(backend, i2), widened(backend, i3)});
  return via::to(backend, product, i1.dtype());
}

Tensor cross(Backend backend, const Tensor& self, const Tensor& other, std::optional<int64_t> dim) {
  if (!dim) {
    const IntArrayRef sizes = self.sizes();
    dim = std::ranges::find(sizes, 3) - sizes.begin();
    check(*dim < self.dim(), "self must have a dimension of size 3, got shape ", self.sizes());
  }
  return via::linalg_cross(backend, self, other, *dim);
}

Tensor linalg_vecdot(Backend backend, const Tensor& x, const Tensor& y, int64_t dim) {
  check(x.is_floating_point() && x.dtype() == y.dtype(),
        "x and y must share one floating dtype, got ", x.dtype(), " and ", y.dtype());
  return via::to(backend, via::sum(backend, via::mul(backend, widened(backend, x), y), dim),
                 x.dtype());
}

Tensor linalg_multi_dot(Backend backend, TensorList tensors) {
  constexpr size_t kMostFactors = 1024;
  check(tensors.size() >= 2 && tensors.size() <= kMostFactors, "there must be from 2 to ",
        kMostFactors, " tensors, got ", tensors.size());
  std::vector<Tensor> factors = tensors.vec();
  if (factors.front().dim() == 1) factors.front() = via::unsqueeze(backend, factors.front(), 0);
  if (factors.back().dim() == 1) factors.back() = via::unsqueeze(backend, factors.back(), 1);
  for (size_t i = 0; i < factors.size(); ++i) {
    check(factors[i].dim() == 2, "tensor ", i,
          " must be a matrix, or a vector at either end, got shape ", tensors[i].sizes());
  }
  DimVector shape;
  if (tensors.front().dim() == 2) shape.push_back(tensors.front().size(0));
  if (tensors.back().dim() == 2) shape.push_back(tensors.back().size(1));
  return via::view(backend, Chain(factors).product(backend, 0, factors.size() - 1), shape);
}

}  // namespace at::inline mini::native
