"""OpenAI's own Whisper weights, rewritten once into the format that faster-whisper loads."""

import json
import shutil
from pathlib import Path

from filelock import FileLock


def converted(name="openai/whisper-tiny"):
    """The folder to use as DOORSTEP_SPEECH_MODEL. The first call downloads the weights."""
    from huggingface_hub import cached_assets_path, snapshot_download

    folder = cached_assets_path("doorstep-tests", "whisper", name)
    with FileLock(folder / "lock"):
        if not (folder / "tokenizer.json").exists():
            source = Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
            _spec(source).save(str(folder))
            shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    return str(folder)


def _spec(source):
    import numpy as np
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    shape = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = load_file(source / "model.safetensors")
    sides = ("encoder", "decoder")
    spec = WhisperSpec(*(shape[f"{s}_{n}"] for s in sides for n in ("layers", "attention_heads")))

    def linear(target, *names):
        parts = [weights[f"{name}.weight"] for name in names]
        target.weight = np.concatenate(parts)
        no_bias = np.zeros(len(parts[0]), parts[0].dtype)
        target.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])

    def norm(target, name):
        target.gamma, target.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(target, name, *fused):
        for each, parts in zip(target.linear, (*fused, ["out"]), strict=True):
            linear(each, *(f"{name}.{part}_proj" for part in parts))
        norm(target.layer_norm, f"{name}_layer_norm")

    for side in sides:
        stack = getattr(spec, side)
        stack.position_encodings.encodings = weights[f"model.{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"model.{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"model.{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    linear(spec.encoder.conv1, "model.encoder.conv1")
    linear(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = spec.decoder.embeddings.weight

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(id) for id in range(shape["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    return spec
