"""The table of operator samples, and the means to run one on aten_mini and on PyTorch.

A module in `families/` has a dictionary `OPERATORS` from names to samples. A name's samples serve
all its overloads, its in-place and out= forms and its view copy: each schema takes those that fit.
"""

import sys
from pathlib import Path

# The table reads the YAML with the generator, also outside pytest.
sys.path.append(str(Path(__file__).parents[3] / "tools"))
