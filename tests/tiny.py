"""A tiny BERT and a made-up language that it can learn in a few steps, all built offline."""

import json
import string
from pathlib import Path
from random import Random

OPENERS = ["Meanwhile", "Later"]
"""In `documents`, a sentence opens a paragraph exactly when it starts with one of these."""

_SUBJECTS = ["She", "He", "It"]
_WORDS = ["saw", "kept", "lost", "the", "a", "old", "red", "boat", "door", "lamp", "road"]
_LETTERS = string.ascii_lowercase + string.digits + "".join(map(chr, range(0x3041, 0x3097)))
_MARKS = string.punctuation + "—。、「」"


def write_encoder(folder: Path, layers: int = 2, width: int = 32) -> Path:
    """A folder that `AutoModel` and `AutoTokenizer` load. It reads 512 tokens."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_MARKS, *_LETTERS]
    tokens += [f"##{letter}" for letter in _LETTERS]
    tokens += [word.lower() for word in OPENERS + _SUBJECTS + _WORDS]
    vocabulary = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=2 * width,
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    BertTokenizer(vocab=vocabulary, model_max_length=512).save_pretrained(folder)
    return folder


def documents(count: int, seed: int = 0, paragraphs: int = 8) -> list[list[str]]:
    """The paragraphs of each document."""
    random = Random(seed)

    def sentence(first: list[str]) -> str:
        words = [random.choice(first), *random.choices(_WORDS, k=random.randint(2, 5))]
        return " ".join(words) + "."

    def paragraph() -> str:
        rest = [sentence(_SUBJECTS) for _ in range(random.randint(1, 4))]
        return " ".join([sentence(OPENERS), *rest])

    return [[paragraph() for _ in range(paragraphs)] for _ in range(count)]


def write_corpus(path: Path, count: int = 20, seed: int = 0, paragraphs: int = 8) -> Path:
    """`documents` as JSON Lines."""
    records = (
        {"id": f"{path.stem}-{index}", "lang": "en", "paragraphs": document}
        for index, document in enumerate(documents(count, seed, paragraphs))
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path
