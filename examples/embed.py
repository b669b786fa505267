from tokenizers import Tokenizer

import aten_mini as torch

model = torch.runtime.load("embedder.pt2")
tokenizer = Tokenizer.from_buffer(model.extra_files["tokenizer.json"])


def embed(text):
    ids = torch.tensor([tokenizer.encode(text).ids])
    result = model(input_ids=ids, token_type_ids=0 * ids, attention_mask=torch.ones_like(ids))
    return torch.nn.functional.normalize(result.last_hidden_state.mean(1))[0]


for text in ("A kitten sleeps on the rug.", "Stocks fell sharply today."):
    print(f"{embed(text) @ embed('The cat naps on a carpet.'):.2f}", text)
