"""Runs the files that `torch.export.save` writes, without PyTorch."""

# The parts are imported on first use. That is done here, since a `__getattr__` in `aten_mini` would
# slow the look-up of every function there.
TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from ._model import Model, load, pass_names
    from ._package import Package, load_package
    from ._records import Block, OperatorTime, Port, Report, Shape, Size, Step
    from ._structure import Fields
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _model, _package, _records, _structure

        parts = vars(_structure) | vars(_records) | vars(_model) | vars(_package)
        globals().update({key: parts[key] for key in __all__})
        return parts[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


del TYPE_CHECKING

__all__ = [
    "Block",
    "Fields",
    "Model",
    "OperatorTime",
    "Package",
    "Port",
    "Report",
    "Shape",
    "Size",
    "Step",
    "load",
    "load_package",
    "pass_names",
]
