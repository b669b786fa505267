"""The named tuples that functions and methods return, each under the name of its operator."""

from ._C import Tensor as _Tensor
from ._C import _return_types


def _field(index: int) -> property:
    return property(lambda results: results[index], doc=f"Result {index}.")


class _Named(tuple[_Tensor, ...]):
    """The annotations of a subclass are its fields."""

    __slots__ = ()
    _fields: tuple[str, ...] = ()

    def __init_subclass__(cls) -> None:
        if not cls._fields:
            cls._fields = tuple(cls.__annotations__)
            setattr(cls, "__match_args__", cls._fields)  # noqa: B010
            for index, name in enumerate(cls._fields):
                setattr(cls, name, _field(index))
        _return_types.setdefault(cls.__name__, cls)

    def __repr__(self) -> str:
        lines = (f"\n{name}={value!r}" for name, value in zip(self._fields, self, strict=False))
        return f"{__name__}.{type(self).__name__}({','.join(lines)})"


class _ValuesAndIndices(_Named):
    __slots__ = ()
    values: _Tensor
    indices: _Tensor


class max(_ValuesAndIndices):
    __slots__ = ()


class min(_ValuesAndIndices):
    __slots__ = ()


class sort(_ValuesAndIndices):
    __slots__ = ()


class topk(_ValuesAndIndices):
    __slots__ = ()


class cummax(_ValuesAndIndices):
    __slots__ = ()


class cummin(_ValuesAndIndices):
    __slots__ = ()


class kthvalue(_ValuesAndIndices):
    __slots__ = ()


class median(_ValuesAndIndices):
    __slots__ = ()


class mode(_ValuesAndIndices):
    __slots__ = ()


class nanmedian(_ValuesAndIndices):
    __slots__ = ()


class aminmax(_Named):
    __slots__ = ()
    min: _Tensor
    max: _Tensor


class frexp(_Named):
    __slots__ = ()
    mantissa: _Tensor
    exponent: _Tensor


class geqrf(_Named):
    __slots__ = ()
    a: _Tensor
    tau: _Tensor


class linalg_cholesky_ex(_Named):
    __slots__ = ()
    L: _Tensor
    info: _Tensor


class linalg_eigh(_Named):
    __slots__ = ()
    eigenvalues: _Tensor
    eigenvectors: _Tensor


class linalg_inv_ex(_Named):
    __slots__ = ()
    inverse: _Tensor
    info: _Tensor


class linalg_lstsq(_Named):
    __slots__ = ()
    solution: _Tensor
    residuals: _Tensor
    rank: _Tensor
    singular_values: _Tensor


class linalg_lu(_Named):
    __slots__ = ()
    P: _Tensor
    L: _Tensor
    U: _Tensor


class linalg_lu_factor(_Named):
    __slots__ = ()
    LU: _Tensor
    pivots: _Tensor


class linalg_lu_factor_ex(_Named):
    __slots__ = ()
    LU: _Tensor
    pivots: _Tensor
    info: _Tensor


class linalg_qr(_Named):
    __slots__ = ()
    Q: _Tensor
    R: _Tensor


class linalg_slogdet(_Named):
    __slots__ = ()
    sign: _Tensor
    logabsdet: _Tensor


class linalg_solve_ex(_Named):
    __slots__ = ()
    result: _Tensor
    info: _Tensor


class linalg_svd(_Named):
    __slots__ = ()
    U: _Tensor
    S: _Tensor
    Vh: _Tensor


class lu_unpack(_Named):
    __slots__ = ()
    P: _Tensor
    L: _Tensor
    U: _Tensor


class qr(_Named):
    __slots__ = ()
    Q: _Tensor
    R: _Tensor


class slogdet(_Named):
    __slots__ = ()
    sign: _Tensor
    logabsdet: _Tensor


class svd(_Named):
    __slots__ = ()
    U: _Tensor
    S: _Tensor
    V: _Tensor


class triangular_solve(_Named):
    __slots__ = ()
    solution: _Tensor
    cloned_coefficient: _Tensor
