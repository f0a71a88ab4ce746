import json
import random

import pytest

from alinea.errors import InputError
from alinea.formats.document import Settings, Timing
from alinea.formats.whisper import read


def parts(root):
    return read(json.dumps(root).encode(), Settings()).parts


def turns(root):
    return [(part.speaker, part.block.text) for part in parts(root)]


def segment(text, start=0, end=1, **more):
    return {"start": start, "end": end, "text": text, **more}


def cpp(text, start=0, end=1000, **more):
    return {"offsets": {"from": start, "to": end}, "text": text, **more}


def spoken(speaker, *runs):
    words = [{"word": w, "start": 0, "end": 1, "speaker": s} for s, t in runs for w in t.split()]
    return segment(" ".join(text for _, text in runs), speaker=speaker, words=words)


def test_openai_whisper():
    [part] = parts({"text": "", "segments": [segment(" Low", 0.5, 1), segment(" tide.", 3, 4)]})
    assert part.block.text == "Low tide."
    assert list(part.timings) == [Timing(0, 0.5, 1), Timing(4, 3, 4)]
    assert list(part.block.nudges) == [(4, 1.5)]


def test_words_give_times_and_pauses_inside_a_segment():
    words = [
        {"word": " Mid", "start": 0, "end": 1},
        {"word": "-tide.", "start": 1, "end": 2},
        {"word": "Dig", "start": 6, "end": 7},
        {"word": "12"},
        {"word": "up.", "start": 9, "end": 10},
    ]
    [part] = parts([segment(" Mid-tide. Dig 12 up.", 0, 10, words=words)])
    assert part.block.text == "Mid-tide. Dig 12 up."
    assert [timing[:2] for timing in part.timings] == [(0, 0), (3, 1), (10, 6), (14, 7), (17, 9)]
    assert list(part.block.nudges) == [(10, 3)]


@pytest.mark.parametrize("words", [[{"word": "Tied.", "start": 0, "end": 1}], [], ["Tide."], None])
def test_corrected_text_wins_over_its_words(words):
    assert turns([segment("Tide.", words=words)]) == [(None, "Tide.")]


def test_whisper_cpp_has_milliseconds_and_pieces_of_words():
    pieces = [cpp(" Low", 1500, 2000), cpp(" ti"), cpp("de"), cpp(" now")]
    [part] = parts({"transcription": pieces})
    assert (part.block.text, part.timings[0]) == ("Low tide now", Timing(0, 1.5, 2))
    assert turns({"transcription": [cpp(" Low"), cpp("tide"), cpp("now")]})[0][1] == "Low tide now"


def test_whisper_cpp_tokens_may_hold_half_a_character():
    root = {"transcription": [cpp("潮だ。", tokens=[{"text": "?"}]), cpp("掘る。")]}
    data = json.dumps(root, ensure_ascii=False).encode().replace(b"?", "潮".encode()[:2])
    assert read(data, Settings()).parts[0].block.text == "潮だ。掘る。"


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        (
            [segment("A.", speaker="S1"), segment("B."), segment("C.", speaker="S2")],
            [("S1", "A. B."), ("S2", "C.")],
        ),
        (
            [cpp(" A.", speaker="0"), cpp(" B.", speaker="1")],
            [("Speaker 0", "A."), ("Speaker 1", "B.")],
        ),
        (
            [cpp(" A.", speaker_turn_next=True), cpp(" B.", speaker_turn_next=False), cpp(" C.")],
            [(None, "A."), (None, "B. C.")],
        ),
        (
            [spoken("S1", ("S1", "Is it low?"), ("S2", "Yes."))],
            [("S1", "Is it low?"), ("S2", "Yes.")],
        ),
        (
            [spoken("S1", ("S1", "So I think that"), ("S2", "no you don't"))],
            [("S1", "So I think that"), ("S2", "no you don't")],
        ),
        ([spoken("S1", ("S2", "Is"), ("S1", "it low?"))], [("S1", "Is it low?")]),
    ],
)
def test_speakers(segments, expected):
    assert turns({"segments": segments}) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings(encoding):
    data = json.dumps([segment("Café")], ensure_ascii=False).encode(encoding)
    assert read(data, Settings()).parts[0].block.text == "Café"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{"segments": [', "not valid JSON"),
        (b'{"text": "a"}\n{"text": "b"}', r"name it \.jsonl"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"name": "a"}', "not from Whisper"),
        (b"3", "not from Whisper"),
        (b'{"segments": [{"text": "a", "start": 0, "end": 1}, {"text": "b"}]}', "segment 2 is"),
        (b'[{"text": "a", "start": NaN, "end": 1}]', "segment 1 is"),
        (b'[{"text": 5, "start": 0, "end": 1}]', "segment 1 is"),
        (b'[{"text": "Caf\xe9", "start": 0, "end": 1}]', "--encoding"),
    ],
    ids=["cut", "lines", "deep", "other", "number", "untimed", "nan", "not-text", "cp1252"],
)
def test_other_json_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read(data, Settings())


@pytest.mark.parametrize("seed", range(40))
def test_words_out_equal_words_in(seed):
    chance = random.Random(seed)
    segments = []
    for _ in range(chance.randint(1, 30)):
        words = chance.choices(
            ["no", "No.", "<i>", "&amp;", "-", "Ann:", "🦀"], k=chance.randint(0, 6)
        )
        runs = [(chance.choice(["S1", "S2", None]), word) for word in words]
        segments.append(spoken(chance.choice(["S1", "S2", None]), *runs))
    found = parts({"segments": segments})
    said = " ".join(segment["text"] for segment in segments).split()
    assert [word for part in found for word in part.block.text.split()] == said
    assert [p.block.text[t.offset :].split()[0] for p in found for t in p.timings] == said
