"""Seeded models of a few thousand weights, with a tokenizer of single bytes."""

import tokenizers
import torch
import transformers

WORDS = 259
END = 256
_SIZES = {"vocab_size": WORDS, "bos_token_id": 257, "eos_token_id": END, "pad_token_id": 258}
_DECODER = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "head_dim": 8}
_DECODER |= {"num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.3}
_WHISPER = {"d_model": 16, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16, "init_std": 0.5}
_WHISPER |= {
    "encoder_layers": 1,
    "decoder_layers": 2,
    "num_mel_bins": 20,
    "decoder_start_token_id": 257,
}
_WHISPER |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "max_source_positions": 50}

SETTINGS = {
    "llama": _DECODER,
    "gemma2": _DECODER | {"sliding_window": 5, "tie_word_embeddings": False},
    "gpt2": {"n_embd": 32, "n_layer": 2, "n_head": 2, "n_positions": 64, "initializer_range": 0.3},
    "t5": {"d_model": 16, "d_kv": 8, "d_ff": 24, "num_layers": 2, "num_heads": 3}
    | {"decoder_start_token_id": 258, "initializer_factor": 3.0},
    "whisper": _WHISPER | {"begin_suppress_tokens": [END], "suppress_tokens": [5, 6]},
}


def make_tokenizer():
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    inner = tokenizers.Tokenizer(tokenizers.models.BPE({c: i for i, c in enumerate(alphabet)}, []))
    inner.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.decoder = tokenizers.decoders.ByteLevel()
    inner.add_special_tokens(["<end>", "<start>", "<pad>"])
    template = "<start>{{ messages[0].content }}<end><start>"
    return transformers.PreTrainedTokenizerFast(tokenizer_object=inner, chat_template=template)


class Processor:
    """For one second of audio."""

    def __init__(self):
        self.tokenizer = make_tokenizer()
        self.feature_extractor = transformers.WhisperFeatureExtractor(20, chunk_length=1)


def make(kind):
    """The model, and its tokenizer or processor."""
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **_SIZES, **SETTINGS[kind])
    reader = {
        "t5": transformers.AutoModelForSeq2SeqLM,
        "whisper": transformers.AutoModelForSpeechSeq2Seq,
    }.get(kind, transformers.AutoModelForCausalLM)
    model = reader.from_config(config).eval()
    if kind == "t5":
        # With its weights tied, a model that has learnt nothing repeats one token.
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight))
    return model, Processor() if kind == "whisper" else make_tokenizer()
