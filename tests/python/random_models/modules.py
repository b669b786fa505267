"""Writes random modules as Python source, and runs each line as it goes to see that it is valid."""

import copy
import math

import torch
from torch.nn import functional as F

DYNAMIC_EXAMPLE = 5  # no fixed size is 5, so equal shapes stay equal at other sizes
EXTREMES = (math.inf, -math.inf, math.nan, 1e38, -1e38, 1e-38, 0.0, 1e30, 1e-30, 1.0)
BAD_INDEX = 7000
_NAMES = {"torch": torch, "F": F, "inf": math.inf, "nan": math.nan}


class Module(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.source = ""

    def forward(self, x, y, index):
        exec(self.source, names := dict(_NAMES))
        return names["forward"](self, x, y, index)

    def step_through(self, x, y, index):
        """Yields after each line, until one fails."""
        names = _NAMES | {"self": self, "x": x, "y": y, "index": index}
        for line in self.source.splitlines()[1:-1]:
            try:
                exec(line.strip(), names)
            except (IndexError, RuntimeError):
                return
            yield


class Writer:
    """`x` may have a dynamic size. `y` is like `x[0]`, and `index` holds 0 and 1, or BAD_INDEX."""

    def __init__(self, random, uses_all_that_fails):
        self.random = random
        self._uses_all_that_fails = uses_all_that_fails
        self.generator = torch.Generator().manual_seed(random.getrandbits(32))
        channels = random.choice((2, 3, 4))
        image = random.choice(([], [], [channels], [4], [3, 3], [2, 4]))
        if random.random() < 0.05:
            channels, image = 16, [8, 8]  # enough for Winograd
        self.shape = [random.choice((1, 2, channels)), channels, *image]
        self.dynamic_dim = random.choice((None, 0, 0, len(self.shape) - 1))
        if self.dynamic_dim is not None:
            self.shape[self.dynamic_dim] = DYNAMIC_EXAMPLE
        self.example = self.inputs(DYNAMIC_EXAMPLE)
        self.module = Module()
        self._running = Module()
        self._names = _NAMES | dict(
            zip(("x", "y", "index"), copy.deepcopy(self.example), strict=True)
        )
        self._names["self"] = self._running
        # For each value that later lines may use, the one whose memory it may share.
        self._roots = {"x": "x", "y": "y"}
        self._lines, self._outputs = [], []
        self._write()

    def inputs(self, size, fails=False):
        shape = [size if d == self.dynamic_dim else n for d, n in enumerate(self.shape)]
        index = [BAD_INDEX] * 2 if fails else self.random.choice(([0, 1], [1, 0]))
        return self._noise(shape), self._noise(self.shape[1:]), torch.tensor(index)

    def _write(self):
        pick = self.random.choice
        for _ in range(pick((0, 1, 2, 2))):
            self._state(pick((self.shape, self.shape[1:], [8, *self.shape[1:]], [2, 3])))
        kinds = [self._view] * 4 + [self._write_through_views] * 4 + [self._compute] * 3
        kinds += [self._update] * 2 + [self._index] * 2 + [self._extreme] * 2 + [self._store]
        for _ in range(pick((3, 6, 10, 14))):
            pick(kinds)()
        if self.random.random() < 0.1:
            self._outputs.append("index.nonzero()")  # which cuts the model into regions
        self._outputs += [self._value() for _ in range(pick((1, 2, 3)))]
        lines = [*self._lines, f"return {', '.join(self._outputs)},"]
        self.module.source = "\n    ".join(["def forward(self, x, y, index):", *lines])

    def _noise(self, shape):
        return torch.randn(list(shape), generator=self.generator)

    def _weight(self, tensor, is_buffer=False):
        name = f"{'b' if is_buffer else 'w'}{len(self.module.state_dict())}"
        for module in (self.module, self._running):
            if is_buffer:
                module.register_buffer(name, tensor.clone())
            else:
                module.register_parameter(name, torch.nn.Parameter(tensor.clone(), False))
        return f"self.{name}"

    def _state(self, shape):
        name = self._weight(self._noise(shape), is_buffer=True)
        self._roots[name] = name
        return name

    def _get(self, name):
        return eval(name, self._names)

    def _value(self, condition=lambda tensor: True):
        names = [name for name in self._roots if condition(self._get(name))]
        if not names:
            return None
        return self.random.choice(names[-2:] if self.random.random() < 0.5 else names)

    def _add(self, expression, base=None, is_result=False):
        """Returns the new value's name, or None if PyTorch refuses the line."""
        name = f"v{len(self._lines)}"
        try:
            self._names[name] = value = self._get(expression)
        except (RuntimeError, IndexError, ValueError):
            return None
        self._lines.append(f"{name} = {expression}")
        if is_result:
            self._outputs.append(name)
        elif value is not None and 0 < value.numel() < 20_000 and value.dim() < 6:
            self._roots[name] = self._roots[base] if base else name
            return name
        return None

    def _dims(self, name):
        rank = max(self._get(name).dim(), 1)
        return self.random.randrange(rank), self.random.randrange(rank)

    def _view(self, v=None):
        v = v or self._value()
        pick, (d, e) = self.random.choice, self._dims(v)
        end = pick((0, -1))
        letters = "abcde"[: self._get(v).dim()]
        order = self.random.sample(range(len(letters)), len(letters))
        diagonal = letters[:-1] + letters[-2:-1]
        views = (
            f".transpose({d}, {e})",
            f".transpose({d}, {e}).contiguous()",
            f".transpose(0, -1).{pick(('contiguous()', 'reshape(-1)', 'flatten()'))}",
            f".permute({order})",
            f".movedim({d}, {e})",
            pick((".t()", ".mT", ".detach()", "[...]", "[None]", ".squeeze()")),
            f".select({d}, {end})",
            f"[{':, ' * d}{pick(('1:', ':1', '::2', '-1:', ':'))}]",
            f".narrow({d}, 0, 1)",
            f".diagonal({pick((0, 0, 1))}, {d}, {e})",
            f".unfold({d}, {pick(('1, 1', '2, 2', '1, 2'))})",
            f".{pick(('squeeze', 'unsqueeze'))}({d})",
            f".{pick(('view', 'reshape'))}({pick(('-1', '1, -1', f'-1, {v}.shape[-1]'))})",
            f".flatten({min(d, e)}, {max(d, e)})",
            f".unflatten({d}, {pick(((1, -1), (-1, 2)))})",
            f".{pick(('view_as', 'reshape_as'))}({v}.transpose(0, -1))",
            f".expand({pick((1, 1, 2))}, *{v}.shape)",
            f".{pick(('split(2, ', 'chunk(2, ', 'unbind(', 'split([1, 1], '))}{d})[{end}]",
            pick((".contiguous()", ".contiguous(memory_format=torch.channels_last)")),
            pick((".float()", ".to(y)", ".type_as(y)", ".cpu()", ".to(torch.float32, copy=True)")),
            ".double().float()",
            ".view(torch.int32).view(torch.float32)",
            f".as_strided((2,), ({pick((1, 2))},))" if self.dynamic_dim is None else ".detach()",
        )
        functions = (
            f"torch.einsum('{letters}->{''.join(letters[i] for i in order)}', {v})",
            f"torch.einsum('{diagonal}->{letters[:-1]}', {v})",
            f"F.dropout({v}, 0.5, training=False)",
        )
        return self._add(pick([v + view for view in views] + list(functions)), base=v)

    def _operand(self, v):
        """It broadcasts to `v`. PyTorch does not define a write that overlaps what it reads."""
        shape = self._get(v).shape
        other = self._value(lambda tensor: tensor.shape == shape[len(shape) - tensor.dim() :])
        return other if self._roots[other] != self._roots[v] else f"({other} * 0.5)"

    def _update(self, v=None):
        v = v or self._value()
        if 0 in self._get(v).stride():
            return
        other = self._operand(v)
        updates = (
            f"add_({other})",
            f"sub_({other}, alpha=0.5)",
            f"copy_({other})",
            f"copy_({other})",
            "add_(1)",
            "mul_(-0.5)",
            "zero_()",
            "fill_(0.25)",
            "relu_()",
            "tanh_()",
            "clamp_(-0.5, 0.5)",
            "masked_fill_(index[0] == 0, 2.0)",
        )
        self._add(f"{v}.{self.random.choice(updates)}", base=v)

    def _write_through_views(self):
        v = base = self._value()
        for _ in range(self.random.choice((1, 1, 2, 3))):
            v = self._view(v) or v
        self._update(v)
        if self.random.random() < 0.5:
            self._outputs.append(self.random.choice((base, f"{base} * 2")))

    def _store(self):
        """Copies a value into a new buffer, which is read before or after, or returned."""
        v = self._value()
        shape = list(self._get(v).shape)
        if self.dynamic_dim is not None and shape[:1] == [DYNAMIC_EXAMPLE]:
            buffer = self._state([8, *shape[1:]])
            self._add(f"{buffer}[: {v}.shape[0]].copy_({v})", base=buffer)
            return
        buffer = self._state(self.random.choice((shape, [2, *shape])))
        if self.random.random() < 0.5:
            self._add(f"{buffer} + {v}")
        self._add(f"{buffer}.copy_({v})", base=buffer)
        if self.random.random() < 0.5:
            self._outputs.append(buffer)

    def _index(self):
        """What fails for BAD_INDEX."""
        v = self._value(lambda tensor: tensor.dim() > 0 and len(tensor) > 1)
        if v is None:
            return
        rows = f"({v}[:2] * 0.5 + 1)"
        reads = (f"{v}[index]", f"{v}.index_select(0, index)", f"F.embedding(index, {v})")
        check = f"torch._assert_async((index < {BAD_INDEX}).all(), 'bad')"
        writes = (
            f"{v}.index_copy_(0, index, {rows})",
            f"{v}.index_add_(0, index, {rows})",
            f"{v}.index_put_((index,), {rows})",
        )
        line = self.random.choice((*reads, check, *writes))
        if line in writes and 0 in self._get(v).stride():
            return
        name = self._add(line, base=v if line in writes else None)
        if name and self._uses_all_that_fails:
            self._add(f"{name} * 1", is_result=True)

    def _layer(self, v):
        """An expression, and the shape of a constant for each of its channels."""
        shape = self._get(v).shape
        pick = self.random.choice

        def weight(*sizes):
            return self._weight(self._noise(sizes) / math.sqrt(math.prod(sizes[1:])))

        kind = pick(("linear", "conv", "conv", "norm", "conv norm")) if len(shape) > 1 else "linear"
        if kind == "linear" or ("conv" in kind and len(shape) not in (3, 4)):
            size = shape[-1] if shape and shape[-1] < 100 else 1
            return f"F.linear({v}, {weight(size, size)}, {pick((None, weight(size)))})", [size]
        channels, rank, width = min(shape[1], 100), len(shape) - 2, pick((1, 3))
        if "conv" in kind:
            kernel, bias = (
                weight(channels, channels, *[width] * rank),
                pick((None, weight(channels))),
            )
            if pick((0, 0, 1)):
                v = f"F.pad({v}, {pick(((1, 0), (0, 0), (0, 1) * rank, (2, -1)))})"
            v = f"F.conv{rank}d({v}, {kernel}, {bias}, padding={width // 2})"
        if "norm" in kind:
            variance = self._weight(self._noise([channels]).abs() + 0.5)
            scale, bias, mean = weight(channels), weight(channels), weight(channels)
            v = f"F.batch_norm({v}, {mean}, {variance}, {scale}, {bias})"
        return v, [channels, *[1] * rank]

    def _compute(self):
        v = self._value()
        pick, (d, _) = self.random.choice, self._dims(v)
        other = self._operand(v)
        makers = (
            *[lambda: self._layer(v)[0] + pick(("", "", ".relu()", " * 2 + 1", f" + {v}"))] * 3,
            lambda: f"{v} {pick('+-*')} {other}",
            lambda: f"{v}.{pick(('clone', 'tanh', 'relu', 'neg'))}()",
            lambda: f"{v}.{pick(('sum', 'cumsum', 'softmax', 'flip'))}({d})",
            lambda: f"({v} - {v}.mean({pick((d, -1))}, True)).tanh() * {other}",
            lambda: f"torch.cat([{v} * 2, {v}], {d})",
            lambda: f"torch.einsum('...,...->...', {v}, {other})",
        )
        self._add(pick(makers)())

    def _extreme(self):
        """It is only returned: a sum of such values would overflow in one order and not another."""
        pick = self.random.choice
        expression, channels = self._layer(self._value())
        for _ in range(pick((1, 1, 2, 3))):
            values = torch.tensor([pick(EXTREMES) for _ in range(math.prod(channels))])
            constant = self._weight(values.view(channels)) if pick((0, 1)) else pick(EXTREMES)
            expression = f"({expression} {pick('***/+-')} {constant})"
        self._add(expression + pick(("", "", ".sigmoid()", ".tanh()", ".relu()")), is_result=True)
