"""The default generator, which serves calls that name none."""

from ._C import Generator, Tensor, default_generator


def manual_seed(seed: int) -> Generator:
    """Restarts the default generator from `seed`, and returns it."""
    return default_generator.manual_seed(seed)


def seed() -> int:
    """Restarts the default generator from a seed of the operating system's, and returns that."""
    return default_generator.seed()


def initial_seed() -> int:
    """The seed from which the default generator started."""
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    """The state of the default generator, as a uint8 tensor."""
    return default_generator.get_state()


def set_rng_state(new_state: Tensor) -> None:
    """Makes the default generator continue from a result of `get_rng_state`."""
    default_generator.set_state(new_state)
