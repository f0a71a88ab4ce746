from dataclasses import asdict

import numpy as np
import pytest
from faster_whisper.transcribe import Segment, Word
from standin import StandIn

from alinea import InputError
from alinea.integrations.whisper import TimedParagraph, timed_paragraphs


def segments(with_words):
    """A word a second, with a sentence's end inside each segment."""
    for start, text in ((0, " No. The tide"), (3, " is out. No.")):
        times = enumerate(text.split(), start)
        words = [Word(np.float64(t), np.float64(t + 1), f" {w}", np.float32(1)) for t, w in times]
        yield Segment(0, 0, start, start + 3, text, [1], 0, 1, 0, words if with_words else None, 0)


@pytest.mark.parametrize("as_result", [False, True], ids=["faster-whisper", "openai-whisper"])
@pytest.mark.parametrize(
    ("with_words", "times"), [(True, [(0, 1), (1, 5), (5, 6)]), (False, [(0, 3), (0, 6), (3, 6)])]
)
def test_paragraphs_have_the_times_of_their_words(as_result, with_words, times):
    given = segments(with_words)
    found = timed_paragraphs(
        {"segments": [*map(asdict, given)]} if as_result else given, model=StandIn()
    )
    assert [p.text for p in found] == ["No.", "The tide is out.", "No."]
    assert [(p.start, p.end) for p in found] == times


def test_a_new_speaker_opens_a_paragraph():
    said = [("Ann", "雨です"), ("Ann", "ね。"), ("Bo", "はい。")]
    given = [{"speaker": s, "text": t, "start": n, "end": n + 1} for n, (s, t) in enumerate(said)]
    assert timed_paragraphs(given) == [
        TimedParagraph("雨ですね。", 0, 2, "Ann", 1),
        TimedParagraph("はい。", 2, 3, "Bo", 1),
    ]


def test_silence_has_no_paragraphs():
    assert timed_paragraphs(iter([])) == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((segments(False), None), "only the segments"),
        ([{"text": "No times."}], "segment 1"),
        ({"text": "No segments."}, "segments"),
    ],
)
def test_other_things_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        timed_paragraphs(given)
