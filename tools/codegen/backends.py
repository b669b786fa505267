"""The built-in backends, as data: no emitter has a branch for one of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Backend:
    key: str
    """The name of its DispatchKey."""

    namespace: str
    """Of its direct calls and its loops, and the folder of its headers."""

    loops_suffix: str | None = None
    """The ending of the files that instantiate its loops. None if it has no impls at all."""

    guard: str | None = None
    """The class, made from a Device, that makes that device current while an impl runs."""

    context_guard: str | None = None
    """The same for a prepared call, made from its CallContext."""

    guard_header: str | None = None

    has_family_folders: bool = False
    """Whether each driver has a folder of its own."""

    has_shortcut: bool = False
    """Whether it has a pointwise_shortcut.h, for calls too small to be worth an iterator."""

    takes_complex: bool = False
    """Whether it has the complex counterparts of formulas. See Note [Complex tensors]."""

    @property
    def has_impls(self) -> bool:
        return self.loops_suffix is not None

    def driver_header(self, driver: str, suffix: str = "") -> str:
        folder = f"{self.namespace}/{driver}" if self.has_family_folders else self.namespace
        return f"aten_mini/{folder}/{driver}{suffix}.h"


BACKENDS = {
    backend.key: backend
    for backend in (
        Backend(
            "CPU", "cpu", ".cpp", has_family_folders=True, has_shortcut=True, takes_complex=True
        ),
        Backend(
            "CUDA",
            "cuda",
            ".cu",
            "at::cuda::DeviceGuard",
            "at::cuda::ContextGuard",
            "aten_mini/cuda/device_guard.h",
        ),
        Backend("Meta", "meta"),
    )
}
