"""Each suite's title, its cases by name, and the share of them that must run."""

from . import architectures, databases

SUITES = {
    "transformers": ("transformers' base models, cut to two layers", architectures.cases, 0.99),
    "layers": ("layers of `torch.nn` (ModuleInfo)", databases.layers, 0.96),
    "operators": ("float32 OpInfo entries, one to a file", databases.operators, 0.85),
    "examples": ("PyTorch's ExportDB", databases.export_examples, 1.0),
}
