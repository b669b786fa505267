"""Runs work that was written for PyTorch, as `torch.export.save` writes it.

`python -m survey` prints the table of docs/coverage.md, and pytest runs a slice.
"""
