"""Seeded generators of bad and unusual input. They need neither PyTorch nor NumPy."""

TARGETS = ("calls", "graphs", "files", "equations", "pickles", "schemas")
