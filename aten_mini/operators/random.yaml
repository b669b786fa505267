- family: random

- func: normal.Tensor_float_out(Tensor mean, float std=1., *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]

- func: normal.float_Tensor_out(float mean, Tensor std, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]
  can_fail: values

- func: normal.Tensor_Tensor_out(Tensor mean, Tensor std, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]
  can_fail: values

- func: normal.float_float_out(float mean, float std, SymInt[] size, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]

- func: normal.out(Tensor self, float mean=0., float std=1., *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  cpp_no_default_args: [mean, std]

- func: normal_(Tensor(a!) self, float mean=0., float std=1., *, Generator? generator=None) -> Tensor(a!)
  structured_delegate: normal.out
  variants: method

- func: uniform.out(Tensor self, float from=0., float to=1., *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]
  python_hides: function

- func: uniform_(Tensor(a!) self, float from=0., float to=1., *, Generator? generator=None) -> Tensor(a!)
  structured_delegate: uniform.out
  variants: method

- func: bernoulli.out(Tensor self, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional]
  variants: function, method
  can_fail: values

- func: bernoulli.Tensor_out(Tensor self, Tensor p, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional, inplace]
  variants: function, method
  can_fail: values

- func: bernoulli.float_out(Tensor self, float p=0.5, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  cpp_no_default_args: [p]

- func: bernoulli.p(Tensor self, float p, *, Generator? generator=None) -> Tensor
  structured_delegate: bernoulli.float_out
  variants: function, method

- func: bernoulli_.float(Tensor(a!) self, float p=0.5, *, Generator? generator=None) -> Tensor(a!)
  structured_delegate: bernoulli.float_out
  variants: method

- func: rand.out(SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: rand.generator_out
  bind: {generator: None}
  autogen: [factory]

- func: rand.generator_out(SymInt[] size, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]

- func: randn.out(SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: randn.generator_out
  bind: {generator: None}
  autogen: [factory]

- func: randn.generator_out(SymInt[] size, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  alias_of: normal.float_float_out
  bind: {mean: 0.0, std: 1.0}
  autogen: [factory]

- func: rand_like.out(Tensor self, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: rand_like.generator_out
  bind: {generator: None}
  autogen: [factory]

- func: rand_like.generator_out(Tensor self, *, Generator? generator, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]

- func: randn_like.out(Tensor self, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: randn_like.generator_out
  bind: {generator: None}
  autogen: [factory]

- func: randn_like.generator_out(Tensor self, *, Generator? generator, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]

- func: randint.out(SymInt high, SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint.low_generator_out
  bind: {low: 0, generator: None}
  autogen: [factory]
  default_dtype: long

- func: randint.generator_out(SymInt high, SymInt[] size, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint.low_generator_out
  bind: {low: 0}
  autogen: [factory]
  default_dtype: long

- func: randint.low_out(SymInt low, SymInt high, SymInt[] size, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint.low_generator_out
  bind: {generator: None}
  autogen: [factory]
  default_dtype: long

- func: randint.low_generator_out(SymInt low, SymInt high, SymInt[] size, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]
  default_dtype: long

- func: randperm.out(SymInt n, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: randperm.generator_out
  bind: {generator: None}
  autogen: [factory]
  default_dtype: long

- func: randperm.generator_out(SymInt n, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: randperm_cpu, CUDA: randperm_cuda}
  autogen: [factory]
  default_dtype: long

- func: randint_like.low_generator_dtype_out(Tensor self, SymInt low, SymInt high, *, Generator? generator, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [factory]

- func: randint_like.low_dtype_out(Tensor self, SymInt low, SymInt high, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint_like.low_generator_dtype_out
  bind: {generator: None}
  autogen: [factory]

- func: randint_like.generator_out(Tensor self, SymInt high, *, Generator? generator, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint_like.low_generator_dtype_out
  bind: {low: 0}
  autogen: [factory]

- func: randint_like.out(Tensor self, SymInt high, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint_like.low_generator_dtype_out
  bind: {low: 0, generator: None}
  autogen: [factory]

- func: randint_like.Tensor_generator(Tensor self, Tensor high, *, Generator? generator, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor

- func: randint_like.Tensor_generator_out(Tensor self, Tensor high, *, Generator? generator, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)

- func: randint_like.Tensor_out(Tensor self, Tensor high, *, MemoryFormat? memory_format=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: randint_like.Tensor_generator_out
  bind: {generator: None}

- func: randint_like.Tensor(Tensor self, Tensor high, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
  alias_of: randint_like.Tensor_generator
  bind: {generator: None}

- func: random.from_out(Tensor self, int from, int? to, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional, inplace]
  variants: function, method
  python_hides: function, method

- func: random.to_out(Tensor self, int to, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: random.from_out
  bind: {from: 0}
  autogen: [functional, inplace]
  variants: function, method
  python_hides: function, method

- func: random.out(Tensor self, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  alias_of: random.from_out
  bind: {from: 0, to: None}
  autogen: [functional, inplace]
  variants: function, method
  python_hides: function, method

- func: exponential.out(Tensor self, float lambd=1., *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional, inplace]
  variants: function, method
  python_hides: function, method

- func: geometric.out(Tensor self, float p, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional, inplace]
  variants: function, method
  python_hides: function, method

- func: log_normal.out(Tensor self, float mean=1., float std=2., *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional, inplace]
  variants: function, method
  python_hides: function, method

- func: cauchy.out(Tensor self, float median=0., float sigma=1., *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: RandomOperatorBase
  shared_impl: sample
  autogen: [functional, inplace]
  variants: function, method
  python_hides: function, method

- func: multinomial.out(Tensor self, SymInt num_samples, bool replacement=False, *, Generator? generator=None, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: multinomial_cpu, CUDA: multinomial_cuda}
  autogen: [functional]
  variants: function, method
  can_fail: values
