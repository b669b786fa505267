"""Every operator, called exactly as its schema says.

`ops.aten.add(a, b)` picks an overload and `ops.aten.add.Tensor(a, b)` names one. The unnamed
overload is `default`.
"""

import sys as _sys

from .. import _C

_last_overloads: dict[tuple[str, str], int] = {}


def load_library(path: "_C._Path") -> None:
    """Loads a shared library of operators, which then are `ops.NAMESPACE.NAME`."""
    _C._load_library(path)
    _add_registered_operators()


def _add_registered_operators() -> None:
    """Makes what the library has registered by now an attribute.

    A namespace is a plain module with no `__getattr__`, which the interpreter reads fastest.
    """
    for name, operators in _C._registered_operators().items():
        qualified = f"{__name__}.{name}"
        namespace = _sys.modules.setdefault(qualified, type(_sys)(qualified))
        # An operator keeps its identity, on which pickling relies, unless its overloads changed.
        for key, (operator, last_overload) in operators.items():
            if _last_overloads.get((name, key)) != last_overload:
                _last_overloads[name, key] = last_overload
                setattr(namespace, key, operator)
        globals().setdefault(name, namespace)


def _explain_missing(name: str) -> None:
    if name in _C._left_out_operators.split():
        raise AttributeError(
            f"this build leaves out aten::{name}; add it to the CMake option ATEN_MINI_OPERATORS "
            "and build again"
        )
    raise AttributeError(f"module '{__name__}.aten' has no attribute '{name}'")


_add_registered_operators()
if _C._left_out_operators.strip():
    vars(_sys.modules[f"{__name__}.aten"])["__getattr__"] = _explain_missing
