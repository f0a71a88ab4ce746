"""Prepares an encoder's tokenizer: one spelling for each mark, and no more tokens than needed."""

import json
import re
from collections.abc import Iterable

import numpy as np
from tokenizers import Regex, Tokenizer, normalizers

from alinea.errors import ModelError
from alinea.scripts import UNSPACED
from alinea.windows import Ints

# These travel in tokenizer.json, so a model always sees text as it saw it in training.
_RESPELLINGS = (
    (r"[\x{00ad}\x{200b}-\x{200f}\x{2060}\x{feff}_]", ""),
    (rf"(?<=[{UNSPACED}])[ \t]*[\r\n]\s*(?=[{UNSPACED}])", ""),
    (r"[\s\x{1c}-\x{1f}]+", " "),
    ("[“”„‟]", '"'),
    ("[‘’‚‛]", "'"),
    ("-{2,}|[—―─⸺⸻]+", "—"),
    ("[‐‑]", "-"),
)
_LETTER_IN_USE = re.compile(rf"▁?[\x21-\u024f\u0400-\u04ff\u2000-\u206f{UNSPACED}]")


def prepare(tokenizer: Tokenizer) -> Tokenizer:
    spec = json.loads(tokenizer.to_str())
    # Without added tokens, a literal [SEP] is plain text, and so is a run of spaces.
    spec |= {"added_tokens": [], "padding": None, "truncation": None, "post_processor": None}
    prepared = Tokenizer.from_str(json.dumps(spec))
    steps = [normalizers.NFKC(), *(normalizers.Replace(Regex(a), b) for a, b in _RESPELLINGS)]
    # NFKC does the work of these two, and SentencePiece's table is large and slow.
    if spec["normalizer"] and spec["normalizer"]["type"] not in ("NFC", "Precompiled"):
        steps.append(prepared.normalizer)
    prepared.normalizer = normalizers.Sequence(steps)
    return prepared


def prune(
    tokenizer: Tokenizer, texts: Iterable[str], size: int, special_ids: list[int]
) -> tuple[Tokenizer, Ints]:
    """Keep the tokens that `texts` use most, and every single letter of our scripts.

    Returns the smaller tokenizer, and the old id of each of its tokens.
    """
    spec = json.loads(tokenizer.to_str())
    model = spec["model"]
    if model["type"] != "Unigram":
        raise ModelError(f"only a Unigram vocabulary can be pruned, and this is {model['type']}")
    counts = np.zeros(len(model["vocab"]))
    for text in texts:
        np.add.at(counts, tokenizer.encode(text).ids, 1)
    counts[[bool(_LETTER_IN_USE.fullmatch(piece)) for piece, _ in model["vocab"]]] = np.inf
    counts[[model["unk_id"], *special_ids]] = np.inf
    kept = np.sort(np.argsort(-counts, kind="stable")[:size])
    model["vocab"] = [model["vocab"][old] for old in kept]
    model["unk_id"] = int(kept.searchsorted(model["unk_id"]))
    return Tokenizer.from_str(json.dumps(spec)), kept
