"""Turning a publisher's Whisper safetensors into a CTranslate2 model, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

from tars.errors import ModelError

WHISPER_FILES = (
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "model.safetensors",
)


def convert_whisper(source: Path, target: Path) -> None:
    from ctranslate2 import specs
    from safetensors.numpy import load_file

    config = json.loads((source / "config.json").read_bytes())
    if config.get("model_type") != "whisper":
        raise ModelError(f"Only Whisper models transcribe, and this is {config.get('model_type')}: see `tars models`.")
    spec = specs.WhisperSpec(
        *(config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    _fill(spec, {name.removeprefix("model."): each for name, each in load_file(source / "model.safetensors").items()})

    generation = json.loads((source / "generation_config.json").read_bytes())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads") or _upper_heads(config)
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", config["vocab_size"]))
    spec.validate()
    spec.optimize("int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


def _fill(spec: Any, weights: dict[str, Any]) -> None:
    import numpy as np

    def fill_linear(part: Any, *names: str) -> None:
        matrices = [weights[f"{name}.weight"] for name in names]
        # Whisper's keys have no bias, so zeros stand in where they are joined to queries and values.
        biases = [weights.get(f"{name}.bias", np.zeros(len(m))) for name, m in zip(names, matrices, strict=True)]
        part.weight, part.bias = np.concatenate(matrices, dtype="float32"), np.concatenate(biases, dtype="float32")

    def fill_norm(part: Any, name: str) -> None:
        part.gamma, part.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    for name, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        half.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        fill_norm(half.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(half.layer):
            at = f"{name}.layers.{number}"
            fill_linear(layer.self_attention.linear[0], *(f"{at}.self_attn.{each}_proj" for each in "qkv"))
            fill_linear(layer.self_attention.linear[1], f"{at}.self_attn.out_proj")
            fill_norm(layer.self_attention.layer_norm, f"{at}.self_attn_layer_norm")
            fill_linear(layer.ffn.linear_0, f"{at}.fc1")
            fill_linear(layer.ffn.linear_1, f"{at}.fc2")
            fill_norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            if name == "decoder":
                for linear, parts in zip(layer.attention.linear, (["q"], ["k", "v"], ["out"]), strict=True):
                    fill_linear(linear, *(f"{at}.encoder_attn.{each}_proj" for each in parts))
                fill_norm(layer.attention.layer_norm, f"{at}.encoder_attn_layer_norm")
    fill_linear(spec.encoder.conv1, "encoder.conv1")
    fill_linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]


def _upper_heads(config: dict[str, Any]) -> list[tuple[int, int]]:
    """Where the publisher does not say which heads follow the sound, those of the later layers do on average."""
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    return [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]


def _vocabulary(tokenizer: Path, size: int) -> list[str]:
    described = json.loads(tokenizer.read_bytes())
    ids = described["model"]["vocab"] | {token["content"]: token["id"] for token in described["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    # Older tokenizers leave out the timestamps, which come last.
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]
