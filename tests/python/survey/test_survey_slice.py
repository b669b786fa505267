"""A few cases of each suite. `python -m survey` runs them all."""

import pytest

from . import trial
from .suites import SUITES

SLICE = {
    "transformers": "mixtral deepseek_v32 llama4_text fnet wav2vec2 mamba convbert",
    "layers": "nn.LSTM nn.GRUCell nn.Conv3d nn.TransformerEncoderLayer nn.Bilinear",
    "operators": "fft.rfft linalg.svd unique multinomial nn.functional.grid_sample histc",
    "examples": "cond_operands dynamic_shape_map constrain_as_size_example",
}


@pytest.mark.parametrize(
    ("suite", "name"), [(suite, name) for suite, names in SLICE.items() for name in names.split()]
)
def test_it_runs_as_in_pytorch(suite, name, tmp_path):
    path = tmp_path / f"{name}.pt2"
    trial.prepare(SUITES[suite][1]()[name], path)
    assert trial.judge(path) == ("runs", "")
