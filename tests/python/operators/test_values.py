"""Every schema against PyTorch, in every dtype and layout."""

import torch
from optable.checks import check
from optable.table import for_overloads


@for_overloads()
def test_agrees_with_pytorch(overload, device):
    for case in overload.cases():
        with case.named_on_failure():
            check(case, device)


@for_overloads(lambda overload: overload.samples(large=True))
def test_large_work_agrees_with_pytorch(overload, device):
    dtypes = [torch.float32, torch.bfloat16, torch.int64]
    for case in overload.cases(dtypes, ["contiguous", "transposed"], large=True):
        with case.named_on_failure():
            check(case, device)
