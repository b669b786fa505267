- family: view

- func: alias(Tensor(a) self) -> Tensor(a)
  dispatch: {Any: alias}
  autogen: [copy]
  variants: function, method
  python_hides: function, method

- func: detach(Tensor(a) self) -> Tensor(a)
  alias_of: alias
  autogen: [inplace, copy]
  variants: function, method

- func: as_strided(Tensor(a) self, SymInt[] size, SymInt[] stride, SymInt? storage_offset=None) -> Tensor(a)
  dispatch: {Any: as_strided}
  autogen: [inplace, copy]
  variants: function, method

- func: view(Tensor(a) self, SymInt[] size) -> Tensor(a)
  dispatch: {Any: view}
  autogen: [copy]
  copy_of: reshape
  variants: method

- func: view.dtype(Tensor(a) self, ScalarType dtype) -> Tensor(a)
  dispatch: {Any: view}
  autogen: [copy]
  variants: method

- func: view_as(Tensor(a) self, Tensor other) -> Tensor(a)
  variants: method

- func: reshape(Tensor(a) self, SymInt[] shape) -> Tensor(a)
  may_alias: self
  variants: function, method

- func: reshape_as(Tensor(a) self, Tensor other) -> Tensor(a)
  may_alias: self
  variants: method

# Files have these two where PyTorch's strides allowed a view, which ours may not.
- func: _unsafe_view(Tensor self, SymInt[] size) -> Tensor
  alias_of: reshape
  bind: {shape: size}
  may_alias: self

- func: _reshape_alias(Tensor(a) self, SymInt[] size, SymInt[] stride) -> Tensor(a)
  alias_of: reshape
  bind: {shape: size}
  may_alias: self

- func: flatten.using_ints(Tensor(a) self, int start_dim=0, int end_dim=-1) -> Tensor(a)
  may_alias: self
  variants: function, method

- func: unflatten.int(Tensor(a) self, int dim, SymInt[] sizes) -> Tensor(a)
  variants: function, method

- func: expand(Tensor(a) self, SymInt[] size, *, bool implicit=False) -> Tensor(a)
  dispatch: {Any: expand}
  autogen: [copy]
  variants: method

- func: expand_as(Tensor(a) self, Tensor other) -> Tensor(a)
  variants: method
  needs: [expand]

- func: broadcast_to(Tensor(a) self, SymInt[] size) -> Tensor(a)
  alias_of: expand
  variants: function, method

- func: permute(Tensor(a) self, int[] dims) -> Tensor(a)
  dispatch: {Any: permute}
  autogen: [copy]
  variants: function, method

- func: transpose.int(Tensor(a) self, int dim0, int dim1) -> Tensor(a)
  dispatch: {Any: transpose}
  autogen: {inplace: default, copy: int}
  variants: function, method

- func: t(Tensor(a) self) -> Tensor(a)
  autogen: [inplace, copy]
  variants: function, method

- func: swapaxes(Tensor(a) self, int axis0, int axis1) -> Tensor(a)
  alias_of: transpose.int
  bind: {dim0: axis0, dim1: axis1}
  autogen: [inplace]
  variants: function, method

- func: swapdims(Tensor(a) self, int dim0, int dim1) -> Tensor(a)
  alias_of: transpose.int
  autogen: [inplace]
  variants: function, method

- func: numpy_T(Tensor(a) self) -> Tensor(a)
  variants: method
  python_hides: method
  needs: [permute]

- func: mT(Tensor(a) self) -> Tensor(a)
  variants: method
  python_hides: method

- func: positive(Tensor(a) self) -> Tensor(a)
  variants: function, method

- func: movedim.int(Tensor(a) self, int source, int destination) -> Tensor(a)
  alias_of: movedim.intlist
  variants: function, method

- func: movedim.intlist(Tensor(a) self, int[] source, int[] destination) -> Tensor(a)
  variants: function, method
  needs: [alias, permute]

- func: select.int(Tensor(a) self, int dim, SymInt index) -> Tensor(a)
  dispatch: {Any: select}
  autogen: [copy]
  variants: function, method

- func: slice.Tensor(Tensor(a) self, int dim=0, SymInt? start=None, SymInt? end=None, SymInt step=1) -> Tensor(a)
  dispatch: {Any: slice}
  autogen: [copy]
  variants: function, method
  python_hides: function, method

- func: narrow(Tensor(a) self, int dim, SymInt start, SymInt length) -> Tensor(a)
  autogen: [copy]
  variants: function, method

- func: narrow.Tensor(Tensor(a) self, int dim, Tensor start, SymInt length) -> Tensor(a)
  variants: function, method

- func: diagonal(Tensor(a) self, int offset=0, int dim1=0, int dim2=1) -> Tensor(a)
  dispatch: {Any: diagonal}
  autogen: [copy]
  variants: function, method

- func: unfold(Tensor(a) self, int dimension, int size, int step) -> Tensor(a)
  dispatch: {Any: unfold}
  autogen: [copy]
  variants: method

- func: squeeze(Tensor(a) self) -> Tensor(a)
  dispatch: {Any: squeeze}
  autogen: [inplace, copy]
  variants: function, method

- func: squeeze.dim(Tensor(a) self, int dim) -> Tensor(a)
  alias_of: squeeze.dims
  autogen: [inplace, copy]
  variants: function, method

- func: squeeze.dims(Tensor(a) self, int[] dim) -> Tensor(a)
  dispatch: {Any: squeeze}
  autogen: [inplace, copy]
  variants: function, method

- func: unsqueeze(Tensor(a) self, int dim) -> Tensor(a)
  dispatch: {Any: unsqueeze}
  autogen: [inplace, copy]
  variants: function, method

- func: split.Tensor(Tensor(a -> *) self, SymInt split_size, int dim=0) -> Tensor(a)[]
  autogen: [copy]
  variants: function, method

- func: split.sizes(Tensor(a -> *) self, SymInt[] split_size, int dim=0) -> Tensor(a)[]
  alias_of: split_with_sizes
  bind: {split_sizes: split_size}
  variants: function, method

- func: split_with_sizes(Tensor(a -> *) self, SymInt[] split_sizes, int dim=0) -> Tensor(a)[]
  autogen: [copy]
  variants: function, method

- func: chunk(Tensor(a -> *) self, int chunks, int dim=0) -> Tensor(a)[]
  variants: function, method

- func: unbind.int(Tensor(a -> *) self, int dim=0) -> Tensor(a)[]
  autogen: [copy]
  variants: function, method

- func: atleast_1d(Tensor self) -> Tensor
  may_alias: self
  python_hides: function
  needs: [unsqueeze]

- func: atleast_1d.Sequence(Tensor[] tensors) -> Tensor[]
  may_alias: tensors
  python_hides: function
  needs: [unsqueeze]

- func: atleast_2d(Tensor self) -> Tensor
  may_alias: self
  python_hides: function
  needs: [unsqueeze]

- func: atleast_2d.Sequence(Tensor[] tensors) -> Tensor[]
  may_alias: tensors
  python_hides: function
  needs: [unsqueeze]

- func: atleast_3d(Tensor self) -> Tensor
  may_alias: self
  python_hides: function
  needs: [unsqueeze]

- func: atleast_3d.Sequence(Tensor[] tensors) -> Tensor[]
  may_alias: tensors
  python_hides: function
  needs: [unsqueeze]

- func: broadcast_tensors(Tensor[] tensors) -> Tensor[]
  may_alias: tensors
  python_hides: function
  needs: [expand]

- func: meshgrid(Tensor[] tensors) -> Tensor[]
  alias_of: meshgrid.indexing
  bind: {indexing: '"ij"'}
  may_alias: tensors
  python_hides: function

- func: meshgrid.indexing(Tensor[] tensors, *, str indexing) -> Tensor[]
  may_alias: tensors
  python_hides: function
  needs: [expand]

- func: ravel(Tensor(a) self) -> Tensor(a)
  may_alias: self
  variants: function, method

- func: tensor_split.sections(Tensor(a -> *) self, SymInt sections, int dim=0) -> Tensor(a)[]
  variants: function, method

- func: tensor_split.indices(Tensor(a -> *) self, SymInt[] indices, int dim=0) -> Tensor(a)[]
  variants: function, method

- func: tensor_split.tensor_indices_or_sections(Tensor(a -> *) self, Tensor tensor_indices_or_sections, int dim=0) -> Tensor(a)[]
  variants: function, method
  shape_depends_on_values: True

- func: hsplit.int(Tensor(a -> *) self, int sections) -> Tensor(a)[]
  variants: function, method

- func: hsplit.array(Tensor(a -> *) self, int[] indices) -> Tensor(a)[]
  variants: function, method

- func: vsplit.int(Tensor(a -> *) self, int sections) -> Tensor(a)[]
  variants: function, method

- func: vsplit.array(Tensor(a -> *) self, int[] indices) -> Tensor(a)[]
  variants: function, method

- func: dsplit.int(Tensor(a -> *) self, int sections) -> Tensor(a)[]
  variants: function, method

- func: dsplit.array(Tensor(a -> *) self, int[] indices) -> Tensor(a)[]
  variants: function, method

- func: unsafe_split.Tensor(Tensor self, SymInt split_size, int dim=0) -> Tensor[]
  alias_of: split.Tensor
  may_alias: self
  autogen: [out]
  variants: function, method

- func: unsafe_chunk(Tensor self, int chunks, int dim=0) -> Tensor[]
  alias_of: chunk
  may_alias: self
  variants: function, method

- func: mH(Tensor(a) self) -> Tensor(a)
  may_alias: self
  variants: method
  python_hides: method
  needs: [conj]

- func: adjoint(Tensor(a) self) -> Tensor(a)
  alias_of: mH
  may_alias: self
  variants: function, method

- func: matrix_H(Tensor(a) self) -> Tensor(a)
  may_alias: self
  variants: method
  python_hides: method
  needs: [mH]

- func: linalg_diagonal(Tensor(a) A, *, int offset=0, int dim1=-2, int dim2=-1) -> Tensor(a)
  alias_of: diagonal
  bind: {self: A}
  python_module: linalg

- func: resolve_conj(Tensor(a) self) -> Tensor(a)
  variants: function, method

- func: resolve_neg(Tensor(a) self) -> Tensor(a)
  dispatch: {Composite: resolve_conj}
  variants: function, method

- {synonym: moveaxis, of: movedim}
