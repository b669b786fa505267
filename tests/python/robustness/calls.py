"""Calls every operator with bad arguments, on Meta and on the CPU.

An episode is about one operator. Most calls are a small change to one that got further than others.
"""

import math
import re
from functools import partial

import aten_mini as am
from codegen.schema_parser import parse_schema

from .arguments import MAX_ELEMENTS, Builder, Chooser, Spec
from .supervisor import Finding, attempt

OPERATORS = {
    f"{name}.{overload}": operator
    for name, (overloads, _) in sorted(am._C._registered_operators()["aten"].items())
    for overload, operator in sorted(vars(overloads).items())
}

# The refusals that only one of the two devices can make.
OF_VALUES = re.compile(
    r"division by zero|cannot allocate"
    r"|normal: std must be|bernoulli_?: p must be|linspace: \w+ must fit"
    r"|true elements of mask are out of range|multinomial: the probabilities"
    r"|(index -?\d+|in repeats|an output_size of -?\d+) is out of range"
    r"|elements from .* are out of range|\(info is -?\d+\)|is unfit for"
    r"|a matrix has an element that is NaN|overlapping windows add up|randint_like: low must"
    # Nor has Meta addresses, or loops.
    r"|must start at a multiple|a link names no pointwise formula"
)
OF_META = re.compile("a Meta tensor (has no data|lacks)")


def layer_arguments(random, name):
    """Arguments that fit together, for the operators where chance would seldom find them."""
    pick = random.choice
    groups = pick((1, 1, 2, 16))
    inputs, outputs = (groups * pick((1, 1, 3) if groups > 1 else (1, 3, 16, 19)) for _ in "io")
    if "linear" in name or "rows" in name:
        weight = (outputs, inputs)
        packed = am.ops.aten._pack_linear(am.empty(weight, device="meta"))
        given = {"input": Spec((pick((1, 7, 30)), inputs)), "features": outputs}
    else:
        kernel = [pick((1, 2, 3, 3, 3, 5))] * (1 if "1d" in name else 2)
        weight = (outputs, inputs // groups, *kernel)
        ones = [1] * len(kernel)
        given = {"input": Spec((pick((1, 2)), inputs, *(pick((5, 9, 18)) for _ in kernel)))}
        given |= {"stride": ones, "dilation": ones, "groups": groups}
        given |= {"side": pick((2, 4)), "winograd": None, "output_padding": [0] * len(kernel)}
        given |= {} if name.endswith("padding") else {"padding": ones}
        image = am.empty((*weight, 1)[:4], device="meta")
        packed = am.ops.aten._pack_convolution(image, groups)
        if kernel == [3, 3] and groups == 1 and inputs >= 16 and pick((False, True, True)):
            winograd = am.ops.aten._pack_winograd(packed, weight, given["side"])
            given["winograd"] = Spec(tuple(winograd.shape))
        given["transposed"] = "transpose" in name or (
            name.startswith("convol") and pick((0, 1)) > 0
        )
        if given["transposed"]:
            weight = (inputs, outputs // groups, *kernel)
    given |= {"weight": Spec(weight), "packed": Spec(tuple(packed.shape)), "out": Spec((0,))}
    given |= dict.fromkeys(("bias", "scale", "shift"), Spec((outputs,)))
    if "narrow" in name:
        given |= narrow_arguments(random, given, groups if len(weight) == 4 else 1)
    return given | {
        "weight_shape": list(weight),
        "residual": None,
        "activation": random.randrange(10),
    }


def narrow_arguments(random, given, groups):
    form, shape = random.randrange(8), given["weight"].shape
    weight = Spec(shape, "float32" if form < 4 else "int8")
    scales = Spec((shape[0], 1)) if form in (4, 5, 7) else None
    meta = am.empty(shape, device="meta", dtype=getattr(am, weight.dtype))
    packed = am.empty(0)
    if not scales or len(shape) == 2:
        packed = am.ops.aten._pack_narrow(
            meta, scales and am.empty(scales.shape, device="meta"), None, form, groups
        )
    return {
        "format": form,
        "groups": groups,
        "weight": weight,
        "scales": scales,
        "packed": Spec(tuple(packed.shape), "uint8"),
        "input": given["input"]._replace(dtype="uint8" if form > 5 else "float32"),
        "dtype": am.float32,
        "rounding": [],
    } | dict.fromkeys(("zero_points", "zero_point", "input_scale"))


def flatten(value):
    if isinstance(value, (list, tuple)) and not isinstance(value, Spec):
        return [leaf for item in value for leaf in flatten(item)]
    return [value]


def tensors_in(result):
    return [leaf for leaf in flatten(result) if isinstance(leaf, am.Tensor)]


def call_on(device, operator, arguments):
    """The result and the refusal, and whether a refused call left its arguments as they were."""
    builder = Builder(device)
    built = {name: builder.build(value) for name, value in arguments.items()}
    geometry = builder.geometry()
    result, error = attempt(operator, **built)
    return result, error, not error or (builder.geometry() == geometry and builder.is_unchanged())


def is_unlike_on_meta(leaf):
    if isinstance(leaf, am.device):
        return leaf.type == "meta"
    return isinstance(leaf, Spec) and leaf.memory in ("meta", "read_only")


def may_ask_for_millions_of_pieces(leaves):
    """Such a split is valid, and takes gigabytes. The library refuses more than 2^28 pieces."""
    numbers = [leaf for leaf in leaves if isinstance(leaf, int) and leaf > 0]
    sizes = [size for leaf in leaves if isinstance(leaf, Spec) for size in leaf.shape]
    counts = [*numbers, *(size // length for size in sizes for length in (1, *numbers))]
    return any(2**18 < count <= 2**28 for count in counts)


def compare(operator, arguments):
    """Returns the outcome, and the CPU's result or refusal."""
    leaves = flatten(list(arguments.values()))
    if operator.__doc__.endswith("[]") and may_ask_for_millions_of_pieces(leaves):
        return "too large for the CPU", MemoryError()
    try:
        shapes, meta_error, is_intact = call_on("meta", operator, arguments)
    except (RuntimeError, ValueError) as error:
        return "with a tensor that cannot exist", error
    if not is_intact:
        raise Finding(f"Meta changed an argument, and then refused: {meta_error}")
    if any(t.numel() > 16 * MAX_ELEMENTS for t in tensors_in(shapes)):
        return "too large for the CPU", MemoryError()
    result, error, is_intact = call_on("cpu", operator, arguments)
    if error and not is_intact and not OF_VALUES.search(str(error)):
        raise Finding(f"the CPU changed an argument, and then refused: {error}")
    is_on_number = isinstance(arguments.get("self"), (int, float))  # which lives on the CPU
    if is_on_number or any(map(is_unlike_on_meta, leaves)) or (error and meta_error):
        return ("refused", error) if error else ("accepted", result)
    if error and not OF_VALUES.search(str(error)):
        raise Finding(f"only the CPU refuses: {error}")
    if meta_error and not OF_META.search(str(meta_error)):
        raise Finding(f"only Meta refuses: {meta_error}")
    if not error and not meta_error:
        ours, theirs = ([(t.shape, t.dtype) for t in tensors_in(r)] for r in (result, shapes))
        if ours != theirs:
            raise Finding(f"the CPU gives {ours}, and Meta {theirs}")
    return ("refused", error) if error else ("accepted", result)


def trials(random, episode):
    # A stride that is prime to their number comes to all operators, and spreads a short run.
    names = list(OPERATORS)
    stride = next(n for n in range(37, 100) if math.gcd(n, len(names)) == 1)
    name = names[episode * stride % len(names)]
    operator = OPERATORS[name]
    schema = parse_schema(operator.__doc__.removeprefix("aten::"))
    outputs = [a.name for a in schema.arguments if a.is_keyword_only and a.type.alias]
    accepted, refused = [], {}

    def trial(arguments):
        outcome, result = compare(operator, arguments)
        if outcome != "accepted":
            refused[re.sub(r"[-\d, ]+", "", str(result))[:40]] = arguments
            return outcome
        accepted.append(arguments)
        for output, tensor in zip(outputs, tensors_in(result), strict=False):
            if tensor.numel() <= MAX_ELEMENTS and random.random() < 0.7:
                arguments[output] = arguments[output]._replace(shape=tuple(tensor.shape))
        return outcome

    while True:
        chooser = Chooser(random, random.choice((0.02, 0.1, 0.5)))
        known = accepted if accepted and random.random() < 0.9 else list(refused.values())
        if known and random.random() < (0.85 if accepted else 0.5):
            arguments, chooser.wildness = dict(random.choice(known)), 0.6
            for argument in random.choices(schema.arguments, k=random.choice((1, 1, 1, 2, 3, 5))):
                arguments[argument.name] = chooser.mutate(argument, arguments[argument.name])
        else:
            given = (
                layer_arguments(random, name)
                if re.search("conv|_linear|^linear|_pack|narrow_rows", name)
                else {}
            )
            arguments = {a.name: given.get(a.name, chooser.draw(a)) for a in schema.arguments}
        yield f"{name}({arguments})", partial(trial, arguments)
