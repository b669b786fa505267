import torch
from transformers import AutoModel, AutoTokenizer

name = "sentence-transformers/all-MiniLM-L6-v2"
model, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
example = dict(tokenizer(["two texts", "of any length"], padding=True, return_tensors="pt"))
sizes = {key: [torch.export.Dim.DYNAMIC] * 2 for key in example}
program = torch.export.export(model, (), example, dynamic_shapes=sizes)
extra_files = {"tokenizer.json": tokenizer.backend_tokenizer.to_str()}
torch.export.save(program, "embedder.pt2", extra_files=extra_files)
