"""llama.cpp as a peer. Build it for this CPU, since the packaged builds are generic:

CMAKE_ARGS="-DGGML_NATIVE=ON -DLLAVA_BUILD=OFF -DLLAMA_BUILD_COMMON=OFF" \\
    pip install llama-cpp-python gguf
"""

from pathlib import Path
from typing import Any

import numpy as np

LLAMA_CPP = "llama.cpp"


def write_gguf(model: Any, path: Path) -> None:
    """For a Llama of transformers, in float32 and without a tokenizer."""
    import gguf

    config = model.config
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_vocab_size(config.vocab_size)
    writer.add_tokenizer_model("none")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, parameter in model.named_parameters():
        weight = parameter.detach().numpy()
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Its rotary embedding pairs neighbours, where transformers pairs the halves of a head.
            halves = weight.reshape(-1, 2, config.head_dim // 2, weight.shape[1])
            weight = halves.swapaxes(1, 2).reshape(weight.shape)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weight)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def quantize(source: Path, path: Path, kind: str) -> None:
    """`kind` is such as "Q8_0"."""
    import llama_cpp as api

    silence = api.llama_log_callback(lambda *_: None)
    api.llama_log_set(silence, None)
    settings = api.llama_model_quantize_default_params()
    settings.ftype = getattr(api, f"LLAMA_FTYPE_MOSTLY_{kind}")
    status = api.llama_model_quantize(bytes(source), bytes(path), settings)
    api.llama_log_set(api.llama_log_callback(0), None)
    if status != 0:
        raise RuntimeError(f"llama.cpp cannot quantise to {kind}")


class Decoder:
    """Called like the decoder of a package: with tokens and the position of the first."""

    def __init__(self, path: Path, length: int, threads: int, flash_attention: bool) -> None:
        import llama_cpp as api

        self._api = api
        self._silence = api.llama_log_callback(lambda *_: None)
        api.llama_log_set(self._silence, None)
        api.llama_backend_init()
        self._model = api.llama_model_load_from_file(bytes(path), api.llama_model_default_params())
        settings = api.llama_context_default_params()
        settings.n_ctx = length
        settings.n_threads = settings.n_threads_batch = threads
        settings.flash_attn_type = int(flash_attention)
        self._context = api.llama_init_from_model(self._model, settings)
        self._words = api.llama_vocab_n_tokens(api.llama_model_get_vocab(self._model))

    def __call__(self, tokens: list[int], position: int) -> Any:
        api = self._api
        api.llama_memory_seq_rm(api.llama_get_memory(self._context), 0, position, -1)
        array = (api.llama_token * len(tokens))(*tokens)
        if api.llama_decode(self._context, api.llama_batch_get_one(array, len(tokens))) != 0:
            raise RuntimeError("llama.cpp cannot decode")
        return np.ctypeslib.as_array(api.llama_get_logits_ith(self._context, -1), (self._words,))
