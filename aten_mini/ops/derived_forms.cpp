#include <aten_mini/ViaFunctions.h>
#include <aten_mini/ops/derived_forms.h>
#include <aten_mini/structured/output_policy.h>
#include <aten_mini/structured/overlap.h>

namespace at::inline mini::detail {
namespace {

/// The `out=` policy for a number of outputs that only the call tells.
class GivenList : public OutputPolicy {
 public:
  GivenList(const char* name, Backend backend, std::vector<OutputSlot>& slots)
      : OutputPolicy(name, backend, Form::Out, slots.data(), slots.size()) {}
};

}  // namespace

void copy_elements(const TensorBase& to, const TensorBase& from) {
  Tensor destination(to);
  via::copy_(Backend(DispatchKeySet(to, from).highest()), destination, Tensor(from));
}

Tensor& become(Tensor& self, const Tensor& view) {
  self.unsafeGetTensorImpl()->set_geometry(view.sizes(), view.strides(), view.storage_offset());
  return self;
}

Tensor copy_of(Backend backend, const Tensor& source) {
  return via::clone(backend, source, MemoryFormat::Contiguous);
}

std::vector<Tensor> copy_of(Backend backend, std::vector<Tensor> sources) {
  for (Tensor& source : sources) source = copy_of(backend, source);
  return sources;
}

void copy_into(const char* name, Backend backend, TensorList results, TensorList outs,
               OutputCast cast, bool is_list) {
  check(outs.size() == results.size(), "out must hold ", results.size(), " tensors, got ",
        outs.size());
  if (outs.empty()) return;
  static constexpr const char* kTupleNames[] = {"out0", "out1", "out2", "out3"};
  std::vector<OutputSlot> slots(outs.size());
  GivenList outputs(name, backend, slots);
  MetaBase op;
  outputs.attach(op);
  op.declare(MetaBase::kConvertsOutput | MetaBase::kTakesComplex | MetaBase::kTakesComplexOnCuda);
  bool may_overlap = !is_list;
  for (size_t i = 0; i < outs.size(); ++i) {
    slots[i].given = &outs[i];
    slots[i].name = is_list || outs.size() == 1 ? "out" : kTupleNames[i];
    const auto index = static_cast<int>(i);
    op.set_output_raw_strided(index, results[i].sizes(), {}, results[i].options());
    op.allow_output_cast(index, cast);
    may_overlap |= may_share_memory(outs[i], results[0]);
    for (size_t j = 0; is_list && outs[i].sizes() != results[i].sizes() && j < outs.size(); ++j) {
      check(j == i || !outs[j].is_same(outs[i]), "entry ", i,
            " of out cannot be resized, as it is also entry ", j);
    }
  }
  // A list's results are views of one tensor. Usually one of them speaks for all, which keeps the
  // checks linear in their number.
  const TensorBaseList sources(may_overlap ? results : results.slice(0, 1));
  outputs.bind({{"self", sources}}, DispatchKeySet(DispatchKey::Composite));
  for (size_t i = 0; i < outs.size(); ++i) {
    Tensor destination(outputs[i]);
    via::copy_(backend, destination, results[i]);
  }
  outputs.finish();
}

const TensorBase& or_undefined(const std::optional<Tensor>& tensor) {
  static const TensorBase undefined;
  return tensor ? *tensor : undefined;
}

}  // namespace at::inline mini::detail
