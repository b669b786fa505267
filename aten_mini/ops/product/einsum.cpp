// Einstein summation, as batched matrix products from left to right.

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/native/matmul_functions.h>

namespace at::inline mini::native {
namespace {

// A label is a letter's code or, for the dimensions of an ellipsis, -1 for the last and so on.
using Labels = DimVector;

int64_t position_in(IntArrayRef labels, int64_t label) {
  for (size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] == label) return static_cast<int64_t>(i);
  }
  return -1;
}

bool has(IntArrayRef labels, int64_t label) { return position_in(labels, label) >= 0; }

/// The letters of one term, and where its ellipsis stands.
struct Term {
  explicit Term(std::string_view text) {
    for (size_t i = 0; i < text.size(); ++i) {
      if (text.substr(i, 3) == "..." && ellipsis < 0) {
        ellipsis = static_cast<int64_t>(letters.size());
        i += 2;
      } else if (text[i] != ' ') {
        check((text[i] | 0x20) >= 'a' && (text[i] | 0x20) <= 'z',
              "a term holds letters and at most one '...', got '", text, "'");
        letters.push_back(text[i]);
      }
    }
  }

  Labels with_ellipsis_of(int64_t rank) const {
    Labels labels = letters;
    for (int64_t label = -1; ellipsis >= 0 && label >= -rank; --label)
      labels.insert(ellipsis, label);
    return labels;
  }

  Labels letters;
  int64_t ellipsis = -1;
};

/// A tensor with a label for each dimension, all different.
struct Labelled {
  /// A repeated label selects a diagonal.
  Labelled(Backend backend, Tensor operand, IntArrayRef given)
      : tensor(std::move(operand)), labels(given) {
    for (int64_t d = 0; d < tensor.dim(); ++d) {
      const int64_t first = position_in(labels, labels[d]);
      if (first == d) continue;
      check(tensor.size(first) == tensor.size(d), "a repeated letter needs equal sizes, got shape ",
            tensor.sizes());
      tensor = via::movedim(backend, via::diagonal(backend, tensor, 0, first, d), -1, first);
      labels.erase(d--);
    }
  }

  int64_t size_of(int64_t label) const { return tensor.size(position_in(labels, label)); }

  /// Sums over the labels for which `is_needed` does not hold.
  template <class F>
  void keep_only(Backend backend, F is_needed) {
    DimVector dims;
    for (size_t d = labels.size(); d-- > 0;) {
      if (is_needed(labels[d])) continue;
      dims.push_back(static_cast<int64_t>(d));
      labels.erase(d);
    }
    if (!dims.empty()) tensor = via::sum(backend, tensor, dims);
  }

  /// Leaves out those of them whose size is 1. Unlike a sum, that keeps the dtype.
  template <class F>
  void squeeze(Backend backend, F is_needed) {
    for (size_t d = labels.size(); d-- > 0;) {
      if (tensor.sizes()[d] != 1 || is_needed(labels[d])) continue;
      tensor = via::squeeze(backend, tensor, static_cast<int64_t>(d));
      labels.erase(d);
    }
  }

  Tensor in_order(Backend backend, IntArrayRef order) const {
    DimVector dims;
    for (const int64_t label : order) dims.push_back(position_in(labels, label));
    return via::permute(backend, tensor, dims);
  }

  Tensor tensor;
  Labels labels;
};

/// Labels that play one part in a product, with their sizes.
struct Group {
  void add(int64_t label, int64_t size) {
    labels.push_back(label);
    sizes.push_back(size);
  }
  Group operator+(const Group& other) const {
    Group both = *this;
    both.labels.append(other.labels);
    both.sizes.append(other.sizes);
    return both;
  }

  Labels labels;
  DimVector sizes;
};

template <class F>
Labelled contract(Backend backend, Labelled a, Labelled b, F is_needed_later) {
  a.squeeze(backend, is_needed_later);
  b.squeeze(backend, is_needed_later);
  a.keep_only(backend,
              [&](int64_t label) { return has(b.labels, label) || is_needed_later(label); });
  b.keep_only(backend,
              [&](int64_t label) { return has(a.labels, label) || is_needed_later(label); });
  Group batch;
  Group rows;
  Group inner;
  Group columns;
  for (const int64_t label : a.labels) {
    if (has(b.labels, label)) {
      (is_needed_later(label) ? batch : inner)
          .add(label, broadcast_shapes(a.size_of(label), b.size_of(label))[0]);
    } else {
      rows.add(label, a.size_of(label));
    }
  }
  for (const int64_t label : b.labels) {
    if (!has(a.labels, label)) columns.add(label, b.size_of(label));
  }
  const auto matrices = [&](const Labelled& operand, const Group& down, const Group& across) {
    const Group all = batch + down + across;
    return via::reshape(
        backend, via::expand(backend, operand.in_order(backend, all.labels), all.sizes),
        {checked_numel(batch.sizes), checked_numel(down.sizes), checked_numel(across.sizes)});
  };
  const Tensor left = matrices(a, rows, inner);
  const Tensor right = matrices(b, inner, columns);
  const Tensor product =
      inner.labels.empty() ? via::mul(backend, left, right) : via::bmm(backend, left, right);
  const Group all = batch + rows + columns;
  return {backend, via::view(backend, product, all.sizes), all.labels};
}

}  // namespace

/// The `path` could change only the speed, and is ignored.
Tensor einsum(Backend backend, std::string_view equation, TensorList tensors,
              OptionalIntArrayRef /*path*/) {
  check(!tensors.empty(), "there must be at least one operand");
  const size_t arrow = equation.find("->");
  std::string_view inputs = equation.substr(0, arrow);
  detail::PooledVector<Labelled> operands;
  int64_t uses[128] = {};
  int64_t ellipsis_rank = 0;
  for (const Tensor& tensor : tensors) {
    const size_t comma = inputs.find(',');
    check((comma == std::string_view::npos) == (&tensor == &tensors.back()), "the equation '",
          equation, "' must have a term for each of the ", tensors.size(), " operands");
    const Term term(inputs.substr(0, comma));
    const int64_t rest = tensor.dim() - static_cast<int64_t>(term.letters.size());
    check(rest == 0 || (rest > 0 && term.ellipsis >= 0), "the term '", inputs.substr(0, comma),
          "' does not fit shape ", tensor.sizes());
    for (const int64_t letter : term.letters) ++uses[letter];
    ellipsis_rank = rest > ellipsis_rank ? rest : ellipsis_rank;
    operands.emplace_back(backend, tensor, term.with_ellipsis_of(rest));
    inputs.remove_prefix(comma == std::string_view::npos ? 0 : comma + 1);
  }

  // Without an arrow, the result has the ellipsis and the letters that stand once, in their order.
  Term result(arrow == std::string_view::npos ? "..." : equation.substr(arrow + 2));
  for (int64_t letter = 'A'; arrow == std::string_view::npos && letter <= 'z'; ++letter) {
    if (uses[letter] == 1) result.letters.push_back(letter);
  }
  for (const int64_t letter : result.letters) {
    check(std::exchange(uses[letter], 0) > 0,
          "each letter of the result must stand there once, and in an operand; got '", equation,
          "'");
  }
  const Labels output = result.with_ellipsis_of(ellipsis_rank);

  Labelled total = operands[0];
  for (size_t next = 1; next < operands.size(); ++next) {
    total = contract(backend, total, operands[next], [&](int64_t label) {
      bool is_needed = has(output, label);
      for (size_t i = next + 1; i < operands.size() && !is_needed; ++i)
        is_needed = has(operands[i].labels, label);
      return is_needed;
    });
  }
  total.keep_only(backend, [&](int64_t label) { return has(output, label); });
  return total.in_order(backend, output);
}

}  // namespace at::inline mini::native
