"""A Marian model whose weights are set by hand, so that it translates word for word.

Words are stored in those dimensions where the position encodings barely change. Attention matches
the other dimensions, and so copies from the same position, through the dictionary.
"""

import json
from io import BytesIO
from string import ascii_letters, digits

import numpy as np
from safetensors.numpy import save_file
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

DICTIONARY = {
    "Open": "Öffne",
    "Feed": "Füttere",
    "Count": "Zähle",
    "the": "die",
    "page": "Buchblatt",
    "giraffe": "Giraffe",
    "owls": "Eulen",
    "slowly": "langsam",
    "now": "sofort",
    "X1": "X1",
    "X2": "X2",
    "7": "7",
    "9": "8",  # a model may get a number wrong
}

_WIDTH, _LAYERS = 256, 2
_FAST = np.r_[0:40, 128:168]
_BLANK = 87  # holds nothing, and so shows what normalising has subtracted
_SLOW = np.r_[88:128, 216:256]


def make_marian(folder, extra_pieces=(), target_lang="de"):
    folder.mkdir(parents=True)
    pieces = ["</s>", "<unk>", *extra_pieces]
    for name, words in (("source", DICTIONARY), ("target", DICTIONARY.values())):
        (folder / f"{name}.spm").write_bytes(_cutter(words))
        pieces += [f"▁{word}" for word in words]
    pieces = [*dict.fromkeys(pieces), ".", "<pad>"]
    config = {
        "model_type": "marian",
        "activation_function": "swish",
        "d_model": _WIDTH,
        "encoder_attention_heads": 1,
        "decoder_attention_heads": 1,
        "encoder_layers": _LAYERS,
        "decoder_layers": _LAYERS,
        "max_position_embeddings": 64,
        "scale_embedding": True,
    }
    files = {
        "config.json": config,
        "vocab.json": {piece: number for number, piece in enumerate(pieces)},
        "tokenizer_config.json": {"source_lang": "en", "target_lang": target_lang},
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    save_file(_weights(pieces), folder / "model.safetensors")
    return folder


def _cutter(words):
    model = BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter([" ".join(digits + ascii_letters)]),
        model_writer=model,
        model_type="char",
        user_defined_symbols=[".", *(f"▁{word}" for word in words)],
        minloglevel=2,
    )
    cutter = SentencePieceProcessor(model_proto=model.getvalue())
    assert all(len(cutter.encode(word)) == 1 for word in words)
    return model.getvalue()


def _weights(pieces):
    zeros, place = np.zeros((_WIDTH, _WIDTH)), dict(zip(pieces, _SLOW, strict=False))
    embeddings = np.eye(_WIDTH)[_SLOW[: len(pieces)]] / 2
    embeddings[-1] = 0
    weights = {"model.shared.weight": embeddings, "final_logits_bias": np.zeros((1, len(pieces)))}
    for stack in ("encoder", "decoder"):
        attentions = ["self_attn", "encoder_attn"] if stack == "decoder" else ["self_attn"]
        linears = [f"{one}.{each}_proj" for one in attentions for each in ("q", "k", "v", "out")]
        norms = [f"{one}_layer_norm" for one in (*attentions, "final")]
        for layer in range(_LAYERS):
            for name in (*linears, "fc1", "fc2", *norms):
                own = f"model.{stack}.layers.{layer}.{name}"
                weights[f"{own}.weight"] = np.ones(_WIDTH) if name in norms else zeros
                weights[f"{own}.bias"] = np.zeros(_WIDTH)
    fast, lookup = zeros.copy(), zeros.copy()
    fast[_FAST, _FAST], fast[_FAST, _BLANK] = 8, -8
    translations = {f"▁{word}": f"▁{other}" for word, other in DICTIONARY.items()}
    for piece, translation in (translations | {".": ".", "</s>": "</s>"}).items():
        lookup[place[translation], place[piece]] = 20
    own = "model.decoder.layers.0.encoder_attn"
    weights[f"{own}.q_proj.weight"] = weights[f"{own}.k_proj.weight"] = fast
    weights[f"{own}.v_proj.weight"], weights[f"{own}.out_proj.weight"] = np.eye(_WIDTH), lookup
    weights[f"model.decoder.layers.{_LAYERS - 1}.final_layer_norm.weight"] = np.full(_WIDTH, 4.0)
    return {name: array.astype(np.float32) for name, array in weights.items()}
