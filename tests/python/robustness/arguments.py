"""Draws the arguments of an operator, as plain data, and builds tensors from that."""

import math
from functools import cache
from typing import NamedTuple

import aten_mini as am

DTYPES = "float32 float64 float16 bfloat16 int64 int32 int16 int8 uint8 bool".split()  # noqa: SIM905
LAYOUTS = ("dense", "reversed", "channels_last", "gapped", "expanded", "overlapping", "far")
EXTREMES = (2**31 - 1, 2**31, 2**32 + 1, 2**40, 2**62, 2**63 - 1, -(2**31), -(2**62), -(2**63))
REALS = (0.0, -0.0, 0.5, -1.5, 1.0, 2.0, 1e-30, 1e10, 1e19, 1e300, math.inf, -math.inf, math.nan)
WORDS = {
    "rounding_mode": ("floor", "trunc"),
    "approximate": ("none", "tanh"),
    "mode": ("constant", "reflect", "replicate", "circular"),
    "reduce": ("add", "multiply"),
    "padding": ("same", "valid"),
    "equation": ("ij,jk", "...i,...i->...", "ii", "i...->..."),
}
MAX_ELEMENTS = 1 << 16


class Spec(NamedTuple):
    """A tensor."""

    shape: tuple
    dtype: str = "float32"
    layout: str = "dense"
    values: str = "small"
    offset: int = 0
    # "own", "read_only", "meta", or that of the first tensor: "shared" and "same".
    memory: str = "own"

    def __repr__(self):
        usual = self._field_defaults.values()
        return " ".join([str(list(self.shape)), *(str(x) for x in self[1:] if x not in usual)])


def strides_of(spec):
    order = list(reversed(range(len(spec.shape))))
    if spec.layout == "reversed":
        order.reverse()
    elif spec.layout == "channels_last" and len(order) > 2:
        order = [1, *order[:-2], 0]
    strides, step = [0] * len(order), 2 if spec.layout == "gapped" else 1
    for dim in order:
        size = spec.shape[dim]
        strides[dim] = 2**62 if spec.layout == "far" and size <= 1 else step
        if spec.layout == "expanded" and dim == order[-1]:
            strides[dim] = 0
        elif spec.layout != "overlapping":
            step = min(step * max(size, 1), 2**62)
    return strides


@cache
def elements(dtype, values):
    dtype = getattr(am, dtype)
    if values != "extreme" or dtype is am.bool:
        pattern = am.tensor([0] if values == "zero" else [1, 0, 0, 1, 1, 0, 1]).to(dtype)
    elif dtype.is_floating_point:
        pattern = am.tensor(REALS, dtype=am.float64).to(dtype)
    else:
        pattern = am.tensor([am.iinfo(dtype).min, -1, am.iinfo(dtype).max, 0, 5], dtype=dtype)
    return pattern.repeat(4 * MAX_ELEMENTS // len(pattern))


class Builder:
    """Makes the tensors of one call, each on no more memory than it spans."""

    def __init__(self, device):
        self.device = device
        self.tensors = []
        # Each tensor that has memory of its own, and what that held at first. A view of all of
        # it would keep an `out` from being resized.
        self.owners = []

    def build(self, value):
        if isinstance(value, list):
            return [self.build(item) for item in value]
        if isinstance(value, am.device):
            return am.device(self.device) if value.type == "cpu" else value
        if not isinstance(value, Spec):
            return value
        self.tensors.append(self.tensor(value))
        return self.tensors[-1]

    def tensor(self, spec):
        if spec.memory == "same" and self.tensors:
            return self.tensors[0]
        strides = strides_of(spec)
        reach = sum((size - 1) * stride for size, stride in zip(spec.shape, strides, strict=True))
        span = spec.offset + (0 if 0 in spec.shape else reach + 1)
        if spec.memory == "shared" and self.owners and span <= len(self.owners[0][1]):
            return self.owners[0][0].as_strided(spec.shape, strides, spec.offset)
        initial = elements(spec.dtype, spec.values)[:span]
        if self.device == "meta" or spec.memory == "meta":
            memory = am.empty(span, dtype=initial.dtype, device="meta")
        elif spec.memory == "read_only" and span > 0:
            frozen = bytes(am._C._BytesExport(initial))
            memory = am._C._from_bytes(memoryview(frozen)).view(initial.dtype)
        else:
            memory = initial.clone()
        self.owners.append((memory.as_strided(spec.shape, strides, spec.offset), initial))
        return self.owners[-1][0]

    def geometry(self):
        return [(t.shape, t.stride(), t.storage_offset()) for t in self.tensors]

    def is_unchanged(self):
        return all(
            am.equal(now.as_strided(initial.shape, [1], 0).view(am.uint8), initial.view(am.uint8))
            for now, initial in self.owners
            if not now.is_meta
        )


class Chooser:
    """Arguments around one shape and dtype. With probability `wildness`, each is something else."""

    def __init__(self, random, wildness):
        self.random, self.pick, self.wildness = random, random.choice, wildness
        self.shape = self.any_shape()
        if random.random() < 0.4:
            self.shape = (self.pick((2, 3, 4)),) * len(self.shape)
        if self.shape and random.random() < 0.15:
            self.shape = self.emptied(self.shape)
        # Sizes, paddings and steps that are extreme together can pass the checks.
        self.giant = self.pick(EXTREMES[:6]) if random.random() < 0.15 else None
        self.dtype = self.pick(DTYPES) if random.random() < 0.5 else "float32"

    def is_wild(self):
        return self.random.random() < self.wildness

    def any_shape(self):
        rank = self.pick((0, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 5))
        sizes = (1, 2, 2, 3, 3, 4, 5) + ((17, 33, 70) if rank < 3 else ())
        return tuple(self.pick(sizes) for _ in range(rank))

    def emptied(self, shape):
        shape = list(shape) or [0]
        shape[self.random.randrange(len(shape))] = self.pick((1, 2, 2**31, 2**55))
        shape[self.random.randrange(len(shape))] = 0
        return tuple(shape)

    def near(self, shape):
        shape = list(shape)
        at = self.random.randrange(len(shape) + 1)
        kind = self.random.randrange(8)
        if kind == 0:
            shape = self.any_shape()
        elif kind == 1:
            shape = shape[at : at + 1]
        elif kind == 2:
            shape[at : at + 1] = []
        elif kind == 3:
            shape[at:at] = self.pick(([1], [2], [1] * 9))
        elif kind == 4:
            shape = self.emptied(shape)
        else:
            shape[at : at + 1] = [self.pick((1, 1, 2, 3, 4, 9, 16, 35))]
        return tuple(shape)

    def changed(self, spec):
        field = self.pick((*Spec._fields, "shape", "layout", "layout"))
        choices = {
            "shape": (self.near(spec.shape),),
            "dtype": DTYPES,
            "layout": (*LAYOUTS, "far"),
            "values": ("small", "zero", "extreme", "extreme"),
            "offset": (0, 1, 3),
            "memory": ("own", "own", "read_only", "meta", "shared", "shared", "same"),
        }
        new = spec._replace(**{field: self.pick(choices[field])})
        fits = math.prod(new.shape) <= MAX_ELEMENTS and max(new.shape, default=0) < 2**63
        return new if fits else spec

    def tensor(self, argument):
        name, shape, dtype = argument.name, self.shape, self.dtype
        if "ind" in name:
            dtype = "int64"
        elif "mask" in name or name == "condition":
            dtype = "bool"
        if argument.is_keyword_only and argument.type.alias:
            shape = (0,)
        elif name.startswith(("bias", "running")):
            shape = shape[1:2]
        elif name in ("weight", "index", "indices") and self.random.random() < 0.5:
            shape = self.pick((shape[1:2], shape[-1:]))
        spec = Spec(shape if math.prod(shape) <= MAX_ELEMENTS else (2,), dtype)
        while self.is_wild():
            spec = self.changed(spec)
        return spec

    def integer(self, name):
        if self.giant and "dim" not in name and self.random.random() < 0.6:
            return self.giant // self.pick((1, 1, 2))
        if self.is_wild():
            return self.pick(self.pick((EXTREMES, range(-6, 9), (0, -1, 16, 64, 65))))
        if "dim" in name:
            return self.random.randint(-len(self.shape), max(len(self.shape) - 1, 0))
        return 1 if name in ("groups", "dilation") else self.pick((0, 1, 1, 1, 2, 2, 3))

    def integers(self, argument):
        is_shape = "size" in argument.name or "shape" in argument.name
        if is_shape and not argument.type.list_size and not self.is_wild():
            return list(self.pick((self.shape, self.shape[::-1], self.shape[-1:])))
        count = argument.type.list_size or self.pick((1, 2, len(self.shape)))
        if self.is_wild():
            count = self.pick((0, 0, 1, 2, 3, 4, 6, 70))
        return [self.integer(argument.name) for _ in range(count)]

    def item(self, argument):
        base = argument.type.base
        if self.random.random() < self.wildness / 20:
            return self.pick((None, "x", 2**64, 1.5, [], Spec(()), 1, [[1]]))
        if base == "Tensor":
            return self.tensor(argument)
        if base in ("int", "SymInt"):
            return self.integer(argument.name)
        if base == "float" or (base == "Scalar" and self.is_wild()):
            return self.pick(REALS if self.is_wild() else (0.0, 0.5, 1.0, 2.0))
        formats = (am.contiguous_format, am.preserve_format, am.channels_last, am.channels_last_3d)
        choices = {
            "Scalar": (self.integer(""), self.integer(""), 0.5, True),
            "bool": (False, True),
            "str": ("", "\0é") if self.is_wild() else WORDS.get(argument.name, ("",)),
            "ScalarType": (getattr(am, self.pick(DTYPES) if self.is_wild() else self.dtype),),
            "MemoryFormat": formats,
            "Layout": (am.strided,),
            "Device": (am.device("meta" if self.is_wild() else "cpu"),),
            "Generator": (am.default_generator,),
        }
        return self.pick(choices[base])

    def draw(self, argument):
        kind = argument.type
        if kind.is_optional and kind.base != "Device" and self.random.random() < 0.4:
            return None
        if not kind.is_list:
            return self.item(argument)
        if kind.base in ("int", "SymInt"):
            return self.integers(argument)
        count = self.pick((0, 1, 3, 7) if self.is_wild() else (1, 2, 2))
        gaps = 0.3 if kind.has_optional_elements else 0
        return [None if self.random.random() < gaps else self.item(argument) for _ in range(count)]

    def mutate(self, argument, value):
        if isinstance(value, Spec) and self.random.random() < 0.9:
            return self.changed(value)
        if isinstance(value, list) and value and self.random.random() < 0.7:
            value, at = list(value), self.random.randrange(len(value))
            is_spec = isinstance(value[at], Spec)
            value[at] = self.changed(value[at]) if is_spec else self.item(argument)
            return value
        return self.draw(argument)
