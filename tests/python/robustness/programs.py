"""Makes random programs, and writes them as torch.export.save would."""

import io
import json
import zipfile
from functools import cache

import aten_mini as am
from codegen.schema_parser import parse_schema

from .supervisor import attempt

DTYPE_CODES = {am.int32: 4, am.int64: 5, am.float32: 7, am.float64: 8, am.bool: 12}


class Name(str):
    """Stands for a tensor of the program."""


@cache
def find(target):
    name, _, overload = target.partition(".")
    operator = getattr(getattr(am.ops.aten, name), overload or "default")
    return operator, parse_schema(operator.__doc__.removeprefix("aten::"))


def call(values, target, arguments):
    def resolve(argument):
        if isinstance(argument, list):
            return [resolve(item) for item in argument]
        return values[argument] if isinstance(argument, Name) else argument

    operator, schema = find(target)
    return operator(
        **{a.name: resolve(b) for a, b in zip(schema.arguments, arguments, strict=False)}
    )


def encode(argument):
    if isinstance(argument, Name):
        return {"as_tensor": {"name": argument}}
    if isinstance(argument, list):
        if argument and isinstance(argument[0], Name):
            return {"as_tensors": [{"name": name} for name in argument]}
        return {"as_ints": argument}
    if isinstance(argument, am.dtype):
        return {"as_scalar_type": DTYPE_CODES[argument]}
    return {"as_none": True} if argument is None else {f"as_{type(argument).__name__}": argument}


def describe(tensor):
    return {
        "dtype": DTYPE_CODES[tensor.dtype],
        "sizes": [{"as_int": size} for size in tensor.shape],
        "strides": [{"as_int": stride} for stride in tensor.stride()],
        "storage_offset": {"as_int": tensor.storage_offset()},
        "device": {"type": "cpu", "index": None},
        "layout": 7,
    }


def tree(kind, children, context="null"):
    return {"type": kind, "context": context, "children_spec": children}


def empty_branch():
    """A node that does nothing but end a region."""
    graph = {"inputs": [], "outputs": [], "nodes": [], "tensor_values": {}, "sym_int_values": {}}
    arguments = [{"as_bool": True}, *[{"as_graph": {"graph": graph}}] * 2, {"as_tensors": []}]
    inputs = [{"name": "", "arg": argument} for argument in arguments]
    return {"target": "torch.ops.higher_order.cond", "inputs": inputs, "outputs": []}


def pack(records):
    """The bytes of a file."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in records.items():
            content = data if isinstance(data, bytes) else json.dumps(data, separators=(",", ":"))
            archive.writestr(zipfile.ZipInfo(f"top/{name}"), content)
    return file.getvalue()


class Program:
    def __init__(self, random):
        self.random = random
        am.manual_seed(random.getrandbits(32))
        self.values, self.initial = {}, {}
        self.inputs, self.weights, self.nodes = [], [], []
        self.side = random.choice((1, 2, 3, 4))
        self.source(self.inputs, [self.side] * random.choice((0, 1, 2, 2, 2, 3, 4, 4)))
        for _ in range(random.choice((3, 6, 12, 24))):
            self.grow()
        self.outputs = [self.any_value() for _ in range(random.randint(1, 4))]
        cuts = random.choices(range(len(self.nodes) + 1), k=random.choice((0, 0, 1, 2, 8)))
        self.cuts = sorted(cuts, reverse=True)

    def __str__(self):
        sources = [f"{name}{list(value.shape)}" for name, value in self.initial.items()]
        nodes = [f"{name}={target}{arguments}" for name, target, arguments in self.nodes]
        return "; ".join(
            [*sources, *nodes, f"return {self.outputs}", f"cut at {self.cuts}"]
        ).replace("'", "")

    def source(self, kind, shape):
        name = Name(f"{'x' if kind is self.inputs else 'w'}{len(self.values)}")
        kind.append(name)
        self.initial[name] = am.rand(list(shape)) + (0.1 if self.random.random() < 0.5 else -0.5)
        self.values[name] = self.initial[name].clone()
        return name

    def any_value(self, shape=None):
        names = [name for name, value in self.values.items() if shape in (None, value.shape)]
        if not names or self.random.random() < 0.15:
            kind = self.random.choice((self.inputs, self.weights, self.weights))
            return self.source(kind, self.values[self.inputs[0]].shape if shape is None else shape)
        return self.random.choice(names[-2:] if self.random.random() < 0.6 else names)

    def grow(self):
        target, *arguments = self.choose_call(self.any_value())
        written = self.values[arguments[0]] if target.partition(".")[0].endswith("_") else None
        if written is not None and 0 in written.stride():
            return
        result, error = attempt(call, self.values, target, arguments)
        if not error and result.numel() < 3000:
            name = Name(f"v{len(self.values)}")
            self.values[name] = result
            self.nodes.append((name, target, arguments))

    def choose_call(self, x):
        pick = self.random.choice
        shape = self.values[x].shape
        dim, other_dim = (self.random.randrange(max(len(shape), 1)) for _ in range(2))
        size, last = (shape[dim], shape[-1]) if shape else (1, 1)
        channels = shape[1] if len(shape) > 1 else 1
        in_place = pick(("", "", "_"))

        def like():
            return self.any_value(shape)

        def weight(*sizes):
            return self.source(self.weights, sizes)

        def convolution():
            rank, width = max(len(shape) - 2, 1), pick((1, 3))
            kernel = weight(channels, channels, *[width] * rank)
            bias = pick((None, weight(channels)))
            return f"conv{min(rank, 2)}d", x, kernel, bias, [1] * rank, [width // 2] * rank

        def batch_norm():
            variance = weight(channels)
            self.initial[variance].abs_().add_(0.5)
            self.values[variance].copy_(self.initial[variance])
            scale, bias, mean = (pick((None, weight(channels))), weight(channels), weight(channels))
            trains = self.random.random() < 0.1 and self.values[x].numel() > 8 * channels
            return "batch_norm", x, scale, bias, mean, variance, trains, 0.1, 0.5, False

        def operand():
            per_channel = [channels] + [1] * (len(shape) - 2)
            return pick((like, like, lambda: 0.5, lambda: weight(*pick((per_channel, [last])))))()

        activations = ("relu", "tanh", "hardswish", "sigmoid", "neg", "gelu", "hardtanh")
        choices = (
            *[lambda: (pick(activations) + in_place, x)] * 3,
            *[lambda: (f"{pick(('add', 'add', 'mul', 'sub'))}{in_place}.Tensor", x, operand())] * 4,
            *[lambda: ("linear", x, weight(pick((last, last, 2)), last))] * 2,
            *[convolution] * (3 if len(shape) in (3, 4) else 0),
            *[lambda: ("cat", [pick((x, like(), like())) for _ in range(pick((1, 2, 3)))], dim)]
            * 2,
            *[lambda: ("copy_", x, like())] * 2,
            batch_norm,
            lambda: (f"addmm{in_place}", x, like(), weight(last, last)),
            lambda: ("linear", x, weight(last, last), self.any_value((last,))),
            lambda: ("matmul", x, like()),
            lambda: ("add.Tensor", like(), x),
            lambda: (pick(("clone", "clone", "alias", "zeros_like", "zero_", "detach")), x),
            lambda: ("fill_.Scalar", x, 0.25),
            lambda: ("_to_copy", x, pick((am.float32, am.float32, am.float64))),
            lambda: ("stack", [x, like()], dim),
            lambda: ("transpose.int", x, dim, other_dim),
            lambda: ("select.int", x, dim, pick((0, -1))),
            lambda: (
                "slice.Tensor",
                x,
                dim,
                pick((0, 1, size // 2)),
                pick((size, -1)),
                pick((1, 2)),
            ),
            lambda: (
                pick(("view", "reshape")),
                x,
                pick(([-1], [-1, self.side], list(shape[::-1]))),
            ),
            lambda: ("unsqueeze", x, dim),
            lambda: ("expand", x, [2, *shape]),
            lambda: ("diagonal", x),
            lambda: ("flip", x, [dim]),
            lambda: ("sum.dim_IntList", x, [dim], pick((False, True))),
            lambda: (pick((f"cumsum{in_place}", "softmax.int")), x, dim),
            lambda: (f"tril{in_place}", x),
            lambda: ("slice_scatter", x, self.any_value(), dim, pick((0, 1)), size),
            lambda: ("select_scatter", x, self.any_value(shape[1:]), 0, 0),
            lambda: ("constant_pad_nd", x, [pick((0, 1, -1)), pick((0, 1))]),
            lambda: ("roll", x, [1], [dim]),
        )
        return pick(choices)()

    def run(self, values):
        """Adds each node's value to those of the inputs and weights."""
        for name, target, arguments in self.nodes:
            values[name] = call(values, target, arguments)

    def records(self):
        """The archive's contents by name."""
        nodes = [
            {
                "name": name,
                "target": f"torch.ops.aten.{target}{'' if '.' in target else '.default'}",
                "inputs": [
                    {"name": formal.name, "arg": encode(argument), "kind": 1}
                    for formal, argument in zip(find(target)[1].arguments, arguments, strict=False)
                ],
                "outputs": [encode(name)],
            }
            for name, target, arguments in self.nodes
        ]
        for position in self.cuts:
            nodes.insert(position, empty_branch())
        graph = {
            "inputs": [encode(name) for name in self.weights + self.inputs],
            "outputs": [encode(name) for name in self.outputs],
            "nodes": nodes,
            "tensor_values": {name: describe(value) for name, value in self.values.items()},
            "sym_int_values": {},
        }
        buffers = [{"buffer": {"arg": {"name": w}, "buffer_name": w}} for w in self.weights]
        signature = {
            "input_specs": buffers + [{"user_input": {"arg": encode(x)}} for x in self.inputs],
            "output_specs": [{"user_output": {"arg": encode(name)}} for name in self.outputs],
        }
        leaf = tree(None, [], None)
        positional = tree("builtins.tuple", [leaf] * len(self.inputs))
        arguments = tree("builtins.tuple", [positional, tree("builtins.dict", [], "[]")])
        calling = {
            "in_spec": json.dumps([1, arguments]),
            "out_spec": json.dumps([1, tree("builtins.tuple", [leaf] * len(self.outputs))]),
            "forward_arg_names": self.inputs,
        }
        module = {"graph": graph, "signature": signature}
        module["module_call_graph"] = [{"fqn": "", "signature": calling}]
        table = {
            name: {
                "path_name": name,
                "use_pickle": False,
                "tensor_meta": describe(self.initial[name]),
            }
            for name in self.weights
        }
        return {
            "archive_format": b"pt2",
            "archive_version": b"0",
            "models/model.json": {
                "graph_module": module,
                "range_constraints": {},
                "schema_version": {"major": 8, "minor": 20},
            },
            "data/weights/model_weights_config.json": {"config": table},
            "data/constants/model_constants_config.json": {"config": {}},
        } | {
            f"data/weights/{name}": bytes(am._C._BytesExport(self.initial[name].flatten()))
            for name in self.weights
        }
