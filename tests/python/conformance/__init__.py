"""Conformance with the samples in the OpInfo database of the installed PyTorch.

PyTorch runs each sample, and every overload that it dispatches and that aten_mini has is replayed
on our CPU and on Meta. From tests/python, `python -m conformance [NAME ...]` prints what disagrees.
"""
