"""The named tuples that functions and methods return, each under the name of its operator."""

from ._C import Tensor as _Tensor
from ._C import _return_types


class _ValuesAndIndices(tuple[_Tensor, _Tensor]):
    __slots__ = ()
    __match_args__ = ("values", "indices")
    _fields = __match_args__

    def __init_subclass__(cls) -> None:
        _return_types.setdefault(cls.__name__, cls)

    @property
    def values(self) -> _Tensor:
        """The chosen elements."""
        return self[0]

    @property
    def indices(self) -> _Tensor:
        """Their positions along the dimension."""
        return self[1]

    def __repr__(self) -> str:
        return f"{__name__}.{type(self).__name__}(\nvalues={self[0]!r},\nindices={self[1]!r})"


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


class aminmax(tuple[_Tensor, _Tensor]):
    __slots__ = ()
    __match_args__ = ("min", "max")
    _fields = __match_args__

    @property
    def min(self) -> _Tensor:
        """The smallest elements."""
        return self[0]

    @property
    def max(self) -> _Tensor:
        """The largest elements."""
        return self[1]

    def __repr__(self) -> str:
        return f"{__name__}.aminmax(\nmin={self[0]!r},\nmax={self[1]!r})"


_return_types["aminmax"] = aminmax
