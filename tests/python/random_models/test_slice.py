"""The first seeds of `python -m random_models`."""

import pytest
import torch

from .cases import get_case
from .comparison import find_fault

torch.set_num_threads(1)  # the idle threads of the reference would spin beside ours


@pytest.mark.parametrize("seed", range(120))
def test_a_random_model_runs_as_in_pytorch(seed):
    case = get_case(seed)
    assert find_fault(case, seed) is None, case["description"]
