"""Helpers for tests, with the signatures that PyTorch has in `torch.testing`."""

# They are imported on first use, as in `aten_mini.runtime`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._helpers import assert_close, make_tensor
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _helpers

        return getattr(_helpers, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


del TYPE_CHECKING

__all__ = ["assert_close", "make_tensor"]
