"""Random modules, exported by PyTorch and compared with its own runs. See docs/testing.md."""
