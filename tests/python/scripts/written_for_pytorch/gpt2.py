"""GPT-2 with a cache and top-p sampling: gpt2.py CHECKPOINT HEADS TOP_P TOKEN..."""

import sys

import torch
import torch.nn.functional as F

weights = torch.load(sys.argv[1], map_location="cpu", weights_only=True)
weights = {name.removeprefix("transformer."): tensor for name, tensor in weights.items()}
heads, top_p, tokens = int(sys.argv[2]), float(sys.argv[3]), [int(word) for word in sys.argv[4:]]
layers = sum(name.endswith("ln_1.weight") for name in weights)


def norm(x, name):
    return F.layer_norm(x, x.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"])


def dense(x, name):
    return torch.addmm(weights[f"{name}.bias"], x, weights[f"{name}.weight"])


@torch.no_grad()
def forward(ids, cache):
    start = cache[0][0].size(1) if cache else 0
    x = weights["wte.weight"][ids] + weights["wpe.weight"][start : start + len(ids)]
    for i in range(layers):
        mixed = dense(norm(x, f"h.{i}.ln_1"), f"h.{i}.attn.c_attn")
        q, k, v = (part.view(len(ids), heads, -1).transpose(0, 1) for part in mixed.chunk(3, -1))
        if i in cache:
            k, v = torch.cat((cache[i][0], k), 1), torch.cat((cache[i][1], v), 1)
        cache[i] = k, v
        y = F.scaled_dot_product_attention(q, k, v, is_causal=start == 0)
        x = x + dense(y.transpose(0, 1).flatten(1), f"h.{i}.attn.c_proj")
        inner = F.gelu(dense(norm(x, f"h.{i}.ln_2"), f"h.{i}.mlp.c_fc"), approximate="tanh")
        x = x + dense(inner, f"h.{i}.mlp.c_proj")
    return F.linear(norm(x, "ln_f")[-1], weights["wte.weight"])


def nucleus(logits):
    ordered, indices = torch.sort(logits, descending=True)
    probabilities = ordered.softmax(-1)
    beyond = probabilities.cumsum(-1) - probabilities > top_p
    return logits.masked_fill(beyond.scatter(0, indices, beyond), -float("inf")).softmax(-1)


torch.manual_seed(0)
cache, fresh, distributions = {}, torch.LongTensor(tokens), []
for _ in range(12):
    distributions.append(nucleus(forward(fresh, cache) / 0.8))
    fresh = torch.multinomial(distributions[-1], num_samples=1)
    tokens.append(fresh.item())

results = {"tokens": tokens, "distributions": torch.stack(distributions)}
