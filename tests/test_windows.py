from itertools import pairwise

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from alinea.windows import INSIDE_A_TOKEN, WindowSettings, frame, plan, tokenize

SEPARATOR = 9


@pytest.mark.parametrize("multiple", [1, 16])
def test_every_token_is_scored_once_and_has_its_margin(multiple):
    settings = WindowSettings(64, 8, multiple, 8, SEPARATOR)
    for length in range(1, 400):
        windows = plan(length, settings)
        assert (windows[0].first, windows[-1].last) == (0, length)
        assert all(a.last == b.first for a, b in pairwise(windows))
        for start, end, first, last in windows:
            assert 0 <= start < end <= min(length, start + settings.capacity)
            assert first == 0 or first - start >= settings.margin
            assert last == length or end - last >= settings.margin


def test_frame_fills_up_with_separators():
    framed = frame(np.array([[1, 2, 3]]), WindowSettings(64, 8, 4, 8, SEPARATOR))
    assert framed.tolist() == [[8, 1, 2, 3, 9, 9, 9, 9]]


def test_gaps_map_to_the_token_after_them():
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "aa": 1, "bb": 2, ".": 3}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    ids, positions = tokenize(tokenizer, "aa.  bb aa\ud800 bb", [5], [5, 8, 9, 12], SEPARATOR)
    assert ids.tolist() == [9, 1, 3, 2, 1, 0, 2, 9]
    assert positions.tolist() == [3, 4, INSIDE_A_TOKEN, 6]


def test_a_marker_stands_at_each_cut_and_at_no_word_gap():
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "aa": 1, "bb": 2, ".": 3}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    ids, positions = tokenize(tokenizer, "aa. bb aa. bb", [4, 11], [4, 7, 11], SEPARATOR, 7)
    assert ids.tolist() == [9, 1, 3, 7, 2, 1, 3, 7, 2, 9]
    assert positions.tolist() == [3, 5, 7]
