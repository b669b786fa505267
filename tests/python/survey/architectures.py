"""The base models of transformers, with random weights and two layers in each stack."""

import functools
import inspect

import torch
import transformers
from transformers.models.auto.modeling_auto import MODEL_MAPPING_NAMES

from .case import Example

_MOST_PARAMETERS = 40_000_000

_DEPTHS = ["num_hidden_layers", "num_layers", "n_layer", "n_layers", "depth", "layers"]
_DEPTHS += ["encoder_layers", "decoder_layers", "num_encoder_layers", "num_decoder_layers"]

# Each setting, and its names in the configurations.
_NARROW = {
    64: "hidden_size d_model n_embd dim emb_dim embed_dim embedding_size hidden_dim",
    96: "intermediate_size d_ff ffn_dim encoder_ffn_dim decoder_ffn_dim n_inner d_inner "
    "ffn_hidden_size moe_intermediate_size shared_expert_intermediate_size expert_ffn_hidden_size "
    "shared_intermediate_size intermediate_size_mlp dense_intermediate_size",
    4: "num_attention_heads n_head n_heads num_heads encoder_attention_heads "
    "decoder_attention_heads num_key_value_heads",
    16: "head_dim d_kv kv_channels v_head_dim qk_nope_head_dim qk_rope_head_dim rotary_dim",
    32: "kv_lora_rank q_lora_rank",
}
_FEW_EXPERTS = {
    8: "num_experts num_local_experts n_routed_experts moe_num_experts",
    2: "num_experts_per_tok moe_topk moe_k n_group",
    1: "topk_group first_k_dense_replace",
}


def _configs(config):
    yield config
    for value in vars(config).values():
        if isinstance(value, transformers.PreTrainedConfig):
            yield from _configs(value)


def _limit(config, names, most):
    for name in names:
        name = config.attribute_map.get(name, name)
        if type(vars(config).get(name)) is int and vars(config)[name] > most:
            setattr(config, name, most)


def _cut(config, narrow):
    depth = max((v for n in _DEPTHS if type(v := vars(config).get(n)) is int), default=0)
    for name, value in list(vars(config).items()):
        if isinstance(value, list) and len(value) == depth > 4:
            # One layer of each kind, where the kinds are listed.
            other = next((kind for kind in value if kind != value[0]), value[0])
            vars(config)[name] = [value[0], other]
        elif name == "depths" and isinstance(value, list | tuple):
            config.depths = [min(count, 2) for count in value]
    _limit(config, _DEPTHS, 2)
    for most, names in [*_FEW_EXPERTS.items(), *(_NARROW.items() if narrow else ())]:
        _limit(config, names.split(), most)
    if vars(config).get("vocab_size") and config.vocab_size > 1000:
        config.vocab_size = 1000
        for name, value in list(vars(config).items()):
            if name.endswith("token_id") and type(value) is int and value >= 1000:
                setattr(config, name, 1)
    if hasattr(config, "use_cache"):
        config.use_cache = False


def _setting(config, name, default):
    found = (getattr(part, name, None) for part in _configs(config))
    return next((value for value in found if value), default)


def _image(config):
    side = _setting(getattr(config, "vision_config", config), "image_size", 64)
    sizes = (side, side) if isinstance(side, int) else tuple(side)[-2:]
    return torch.randn(1, _setting(config, "num_channels", 3), *sizes)


def _inputs(model):
    """The main input alone, and then with the inputs of the model's other towers."""
    config = model.config
    names = inspect.signature(model.forward).parameters
    tokens = torch.randint(3, min(_setting(config, "vocab_size", 20), 100), (2, 12))
    bins = _setting(config, "num_mel_bins", 80)
    frames = 2 * _setting(config, "max_source_positions", 50)
    makers = {
        "input_ids": lambda: {"input_ids": tokens, "attention_mask": (tokens > 10).long()},
        "pixel_values": lambda: {"pixel_values": _image(config)},
        "input_values": lambda: {"input_values": torch.randn(2, 4000)},
        "input_features": lambda: {"input_features": torch.randn(2, bins, frames)},
    }
    groups = [make() for name, make in makers.items() if name in names]
    if len(groups) > 1:
        groups.append(groups[0] | groups[1])
    for group in groups:
        rows = len(next(iter(group.values())))
        group["decoder_input_ids"] = tokens[:rows, :5].clone()
        yield {name: value for name, value in group.items() if name in names}


def _examples(name):
    for narrow in (True, False):
        try:
            config = transformers.AutoConfig.for_model(name)
            for part in _configs(config):
                _cut(part, narrow)
            with torch.device("meta"):
                size = transformers.AutoModel.from_config(config).num_parameters()
            if size > _MOST_PARAMETERS:
                continue
            model = transformers.AutoModel.from_config(config).eval()
        except Exception:  # settings that do not fit together
            continue
        for weight in model.parameters():
            # A router of zeros would tie all experts, and PyTorch does not say which then wins.
            if weight.dim() == 2 and not weight.any():
                torch.nn.init.normal_(weight, std=0.02)
        for kwargs in _inputs(model):
            yield Example(model, (), kwargs)


def cases():
    transformers.logging.set_verbosity_error()
    return {name: functools.partial(_examples, name) for name in MODEL_MAPPING_NAMES}
