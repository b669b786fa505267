"""show a model's inputs, outputs, steps and memory, without reading its weights"""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from .. import _C
from ..runtime import Model, Port, Report, Shape
from ..runtime._model import stand_in
from ..runtime._records import read_report
from . import inputs, memory_map
from .text import bytes_text, count_text, print_json, print_table, shape_text, shapes_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_shape_argument(parser)
    memory_map.add_argument(parser)
    parser.add_argument(
        "--operators", action="store_true", help="only list the operators that the model calls"
    )


def _print_ports(title: str, ports: Sequence[Port], shapes: Sequence[tuple[int, ...]]) -> None:
    rows = []
    for index, port in enumerate(ports):
        dynamic = dict.fromkeys(size for size in port.sizes if size.min != size.max)
        notes = [
            f"{size.text} from {size.min} " + ("up" if size.max is None else f"to {size.max}")
            for size in dynamic
        ]
        if dynamic and shapes:
            notes.insert(0, f"here {list(shapes[index])}")
        kind = shape_text(port.dtype, (size.text for size in port.sizes))
        if port.is_number:
            kind = kind.removesuffix("[]") + " number"
        rows.append([port.name, kind, "; ".join(notes)])
    print(title)
    print_table(rows, "<<<")


def _print_plan(report: Report) -> None:
    rows = [["", "node", "operator", "result", "FLOPs"]]
    for index, step in enumerate(report.steps):
        flops = count_text(step.flops) if step.outputs else ""
        op = f"{step.op} (missing)" if step.is_missing else step.op
        rows.append([str(index), step.node, op, shapes_text(step.outputs), flops])
    print("\nSteps")
    print_table(rows, "><<<>")
    if missing := _missing_operators(report):
        print(f"\nThe model cannot run, as these operators are missing: {', '.join(missing)}")
    elif report.cut_because:
        print(f"\nThe model runs in regions: {report.cut_because}")
    totals = [
        ["weights in the file", bytes_text(report.weight_bytes)],
        ["peak of live bytes", bytes_text(report.peak_live_bytes)],
        ["FLOPs", count_text(sum(step.flops for step in report.steps))],
    ]
    print("\nTotals")
    print_table(totals, "<>")
    memory = [
        ("weights, as packed", report.held_bytes, "once"),
        ("graph, plan and code", report.program_bytes, "once"),
        ("state", report.state_bytes, "for each conversation"),
        ("arena and working memory", report.arena_bytes + report.scratch_bytes, "for each thread"),
        ("in all", report.total_bytes, "with one of each"),
    ]
    print("\nWhat a process holds")
    print_table([[name, bytes_text(nbytes), note] for name, nbytes, note in memory], "<><")


def _missing_operators(report: Report) -> list[str]:
    return sorted({step.op for step in report.steps if step.is_missing})


def _packs_narrowly(model: Model) -> bool:
    """Whether a selective build should have the loops for narrow weights."""
    return any(step.op.startswith("aten::_narrow_") for step in model.describe().steps)


def main(model: Model, arguments: argparse.Namespace) -> None:
    if arguments.operators:
        names = model.operators
        if arguments.precision or _packs_narrowly(model):
            names += ("aten::_pack_narrow",)
        if arguments.json:
            print_json(names)
        else:
            print(*names, sep="\n")
        return

    shapes = inputs.choose_shapes(model, arguments.shape)
    report = read_report(*_C._describe_model(model, tuple(map(stand_in, model.inputs, shapes))))
    if arguments.svg:
        memory_map.write(arguments.svg, report, arguments.model.name)
    if arguments.json:
        planned = [Shape(port.dtype, s) for port, s in zip(model.inputs, shapes, strict=True)]
        plan = {"inputs": planned, **report._asdict(), "flops": sum(s.flops for s in report.steps)}
        plan |= {"total_bytes": report.total_bytes, "missing": _missing_operators(report)}
        ports = {"inputs": model.inputs, "outputs": model.outputs}
        print_json({**ports, "operators": model.operators, "plan": plan})
    else:
        _print_ports("Inputs", model.inputs, shapes)
        _print_ports("Outputs", model.outputs, [shape.sizes for shape in report.outputs])
        _print_plan(report)
