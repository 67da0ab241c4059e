"""What a pretrained model knows of words, so that "gored" is like "mauled" though no row has it."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

from intents.distress.features import of_word
from intents.words.lexicon import LEXICON
from intents.words.roles import VERB_LAST

MODEL = "Xenova/all-MiniLM-L6-v2"
SIZE = 160
ENDINGS = " a i e ya yi ye ta ti te na ni ne kar ke o iye ega egi enge unga ungi"
"""Of Hindi verbs. The first is none."""


def meanings() -> dict[str, np.ndarray]:
    """By feature: Hindi sounds, and then English spellings from the commonest down."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    known, glosses = tokenizer.get_vocab(), _glosses()
    english = [word for word in sorted(known, key=known.get) if word.isascii() and word.isalpha()]
    vectors = _embedded(sorted({*english, *glosses.values()}), tokenizer)
    found = {sound: vectors[gloss] for sound, gloss in glosses.items()}
    for spelling in english:
        word = LEXICON.look_up(spelling)
        if word.form == spelling and not word.roles & VERB_LAST:
            spelt, sound, *_ = of_word(spelling)
            # A word's features are summed, so this undoes a chance likeness to a Hindi word.
            found[spelt] = vectors[spelling] - found.get(sound, 0)
    return found


def _glosses() -> dict[str, str]:
    lines = Path(__file__).with_name("glossary.txt").read_text("utf-8").splitlines()
    entries = [each.split(": ") for line in lines if line[0] != "#" for each in line.split(" | ")]
    listed = [(word, gloss) for gloss, words in entries for word in words.split()]
    roots = [(word[:-1], gloss) for word, gloss in listed if word[-1] == "-"]
    verbs = [(root + ending, gloss) for root, gloss in roots for ending in ENDINGS.split(" ")]
    first_wins = reversed([pair for pair in listed if pair[0][-1] != "-"] + verbs)
    forms = ((LEXICON.look_up(word).form, gloss) for word, gloss in first_wins)
    return {of_word(form)[1]: gloss for form, gloss in forms if form.isalpha()}


def _embedded(texts: list[str], tokenizer: Tokenizer) -> dict[str, np.ndarray]:
    session = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    by_length = defaultdict(dict)
    for text, tokens in zip(texts, tokenizer.encode_batch(texts), strict=True):
        by_length[len(tokens)][text] = tokens.ids
    found = []
    for alike in by_length.values():
        for ids in np.array_split(np.array([*alike.values()]), len(alike) // 256 + 1):
            given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            found.append(session.run(None, given)[0].mean(1))
    vectors = np.concatenate(found)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    widest = np.linalg.eigh(vectors.T @ vectors)[1][:, -SIZE:]
    in_order = (text for alike in by_length.values() for text in alike)
    return dict(zip(in_order, vectors @ widest, strict=True))
