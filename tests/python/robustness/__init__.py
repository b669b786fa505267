"""Seeded generators of bad and unusual input. They need neither PyTorch nor NumPy."""

PARSERS = ("files", "equations", "pickles", "checkpoints", "schemas")
TARGETS = ("calls", "graphs", *PARSERS)
