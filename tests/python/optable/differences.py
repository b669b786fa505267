"""What aten_mini should do with a case: what PyTorch does, but for the differences listed here."""

from .running import reference


def expectation(case):
    return reference(case)
