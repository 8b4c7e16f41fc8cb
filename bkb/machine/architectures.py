"""Lay the weights of a Marian or a T5 model out as CTranslate2 wants them."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec
from sentencepiece import SentencePieceProcessor

from bkb.machine.checkpoints import Weights

Config = dict[str, Any]

_ACTIVATIONS = {
    "relu": Activation.RELU,
    "swish": Activation.SWISH,
    "silu": Activation.SWISH,
    "gelu": Activation.GELU,
    "gated-gelu": Activation.GELUTanh,
}
# Attention follows word links best in the last layer but one, averaged over all its heads.
_ATTENTION = {"alignment_layer": -2, "alignment_heads": 0}
_LONGEST_WAVE = 10_000


def marian(folder: Path, config: Config, weights: Weights) -> TransformerSpec:
    spec = TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config["activation_function"]],
        **_ATTENTION,
    )
    numbers = json.loads((folder / "vocab.json").read_bytes())
    # The last piece is padding, which only gives the decoder zeros to start from.
    pieces = sorted(numbers, key=numbers.get)[:-1]
    embeddings = weights["lm_head.weight" if "lm_head.weight" in weights else "model.shared.weight"]
    _set_vocabulary(spec, pieces, embeddings[:-1], embeddings[:-1])
    spec.decoder.projection.bias = weights["final_logits_bias"][0, :-1]
    spec.decoder.start_from_zero_embedding = True
    spec.config.decoder_start_token = "</s>"
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = config["scale_embedding"]
        stack.position_encodings.encodings = _waves(
            config["max_position_embeddings"], config["d_model"]
        )
        for index, layer in enumerate(stack.layer):
            own = _under(weights, f"model.{name}.layers.{index}.")
            _set_marian_attention(layer.self_attention, own, "self_attn")
            if stack is spec.decoder:
                _set_marian_attention(layer.attention, own, "encoder_attn")
            _set_linear(layer.ffn.linear_0, own, "fc1")
            _set_linear(layer.ffn.linear_1, own, "fc2")
            _set_norm(layer.ffn.layer_norm, own, "final_layer_norm")
    return spec


def t5(folder: Path, config: Config, weights: Weights) -> TransformerSpec:
    activation = config.get("feed_forward_proj", "relu")
    is_gated = activation.startswith("gated")
    spec = TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers", config["num_layers"])),
        config["num_heads"],
        activation=_ACTIVATIONS[activation],
        ffn_glu=is_gated,
        relative_attention_bias=True,
        rms_norm=True,
        **_ATTENTION,
    )
    cutter = SentencePieceProcessor(model_file=str(folder / "spiece.model"))
    pieces = [cutter.id_to_piece(number) for number in range(len(cutter))]
    embeddings = weights["shared.weight"]
    projection = weights.get("lm_head.weight", embeddings)
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    # Further rows belong to the blanks that the model filled in while it was trained.
    _set_vocabulary(spec, pieces, embeddings[: len(pieces)], projection[: len(pieces)])
    spec.config.decoder_start_token = pieces[config["decoder_start_token_id"]]
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = False
        _set_norm(stack.layer_norm, weights, f"{name}.final_layer_norm")
        bias = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for index, layer in enumerate(stack.layer):
            own = _under(weights, f"{name}.block.{index}.layer.")
            _set_t5_attention(layer.self_attention, _under(own, "0."), "SelfAttention")
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = np.int32(
                config.get("relative_attention_max_distance", 128)
            )
            if stack is spec.decoder:
                _set_t5_attention(layer.attention, _under(own, "1."), "EncDecAttention")
            last = _under(own, "2." if stack is spec.decoder else "1.")
            _set_linear(layer.ffn.linear_0, last, "DenseReluDense.wi" + "_0" * is_gated)
            if is_gated:
                _set_linear(layer.ffn.linear_0_noact, last, "DenseReluDense.wi_1")
            _set_linear(layer.ffn.linear_1, last, "DenseReluDense.wo")
            _set_norm(layer.ffn.layer_norm, last, "layer_norm")
    return spec


# By a configuration's `model_type`: how to convert it, and the files that say how it cuts text.
ARCHITECTURES: dict[str, tuple[Callable[[Path, Config, Weights], TransformerSpec], list[str]]] = {
    "marian": (marian, ["source.spm", "target.spm", "vocab.json", "tokenizer_config.json"]),
    "t5": (t5, ["spiece.model"]),
}


def _under(weights: Weights, prefix: str) -> Weights:
    return {name.removeprefix(prefix): weights[name] for name in weights if name.startswith(prefix)}


def _set_vocabulary(spec: Any, pieces: list[str], embeddings: Any, projection: Any) -> None:
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = embeddings
    spec.decoder.projection.weight = projection


def _set_marian_attention(spec: Any, weights: Weights, name: str) -> None:
    _set_attention(spec, weights, *(f"{name}.{each}_proj" for each in ("q", "k", "v", "out")))
    _set_norm(spec.layer_norm, weights, f"{name}_layer_norm")


def _set_t5_attention(spec: Any, weights: Weights, name: str) -> None:
    spec.queries_scale = 1.0
    _set_attention(spec, weights, *(f"{name}.{each}" for each in "qkvo"))
    _set_norm(spec.layer_norm, weights, "layer_norm")


def _set_attention(spec: Any, weights: Weights, *names: str) -> None:
    """Of queries, keys and values, those that read the same input share one matrix."""
    queries, keys, values, output = names
    *inputs, last = spec.linear
    groups = [[queries, keys, values]] if len(inputs) == 1 else [[queries], [keys, values]]
    for linear, group in zip(inputs, groups, strict=True):
        _set_linear(linear, weights, *group)
    _set_linear(last, weights, output)


def _set_linear(spec: Any, weights: Weights, *names: str) -> None:
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    if f"{names[0]}.bias" in weights:
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _set_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma = weights[f"{name}.weight"]
    if f"{name}.bias" in weights:
        spec.beta = weights[f"{name}.bias"]


def _waves(positions: int, width: int) -> Any:
    """Marian's position encodings, which checkpoints may leave out: all sines, then all cosines."""
    angles = np.outer(np.arange(positions), _LONGEST_WAVE ** -(np.arange(0, width, 2) / width))
    return np.hstack([np.sin(angles), np.cos(angles)], dtype=np.float32)
