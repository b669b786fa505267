"""The operators of neural networks. There are functions only, and no modules."""

from . import functional as functional
