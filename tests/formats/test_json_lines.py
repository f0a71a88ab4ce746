import json
import random

import pytest
from standin import StandIn

from alinea.errors import InputError, OptionError
from alinea.formats.document import Settings
from alinea.formats.pipeline import find_breaks
from alinea.formats.reading import read_document
from alinea.options import Options


def split(data, seed=None, **settings):
    document = read_document(data, "jsonl", Settings(**settings))
    return document.rewrite(find_breaks(document, StandIn(seed), Options()))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            '{"n":1.10,"big":1e999, "text":"A\\/b. C.","o":{"paragraphs":2} } \r\n\r\n',
            '{"n":1.10,"big":1e999, "text":"A\\/b. C.","o":{"paragraphs":2}'
            ', "paragraphs": ["A/b.", "C."] } \r\n\r\n',
        ),
        ('{"text": "É. A."}', '{"text": "É. A.", "paragraphs": ["É.", "A."]}'),
        ('{"text": "\\ud83d."}', '{"text": "\\ud83d.", "paragraphs": ["\\ud83d."]}'),
        (
            '{"text": null}\n{"text": " "}',
            '{"text": null, "paragraphs": []}\n{"text": " ", "paragraphs": []}',
        ),
        (
            '{"paragraphs" : ["A. B."], "text": "A. B.", "k": "paragraphs"}',
            '{"paragraphs" : ["A.", "B."], "text": "A. B.", "k": "paragraphs"}',
        ),
        ("", ""),
    ],
)
def test_only_the_added_field_is_written(line, expected):
    assert split(line.encode()).decode() == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_is_kept(encoding):
    line = '{"body": "Café. Thé."%s}\n'
    added = ', "paragraphs": ["Café.", "Thé."]'
    assert split((line % "").encode(encoding), field="body") == (line % added).encode(encoding)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["The tide was\nout.", "We dug."]),
        ({"unwrap": True}, ["The tide was out.", "We dug."]),
        ({"reflow": True}, ["The tide was out. We dug."]),
    ],
)
def test_the_field_is_read_as_plain_text(settings, expected):
    data = json.dumps({"text": "The tide was\nout.\n\nWe dug."}).encode()
    document = read_document(data, "jsonl", Settings(**settings))
    assert json.loads(document.rewrite([[]] * len(document.parts)))["paragraphs"] == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "cut', "is not valid JSON"),
        ("[" * 100_000, "is not valid JSON"),
        ('["A."]', "is not an object"),
        ('{"id": 1, "body": "A."}', r'has no text in "text".*--field \(body\)'),
        ('{"text": 5}', "has no text"),
        ('{"text": "A.", "paragraphs": 1}', "already has"),
        ('{"text": "A.", "paragraphs": ["Other."]}', "already has"),
    ],
    ids=["cut", "deep", "list", "missing", "number", "count", "other"],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(InputError, match=f"line 3 {message}"):
        split(f'{{"text": "A."}}\r\n\r\n{line}'.encode())


def test_the_added_field_cannot_be_the_one_read():
    with pytest.raises(OptionError, match="--field"):
        split(b'{"paragraphs": "A."}', field="paragraphs")


@pytest.mark.parametrize("seed", range(30))
def test_words_out_equal_words_in(seed):
    chance = random.Random(seed)
    words = ["tide", "Out.", '"}', "\\", "é", "🦀", "\n", "\n\n", "\u2028", "\x00", "- item"]
    records = [
        {"id": number, "text": " ".join(chance.choices(words, k=chance.randint(0, 60))), "z": [{}]}
        for number in range(chance.randint(1, 8))
    ]
    lines = (json.dumps(record, ensure_ascii=chance.random() < 0.5) for record in records)
    output = split("\n".join(lines).encode(), seed)
    for record, line in zip(records, output.split(b"\n"), strict=True):
        written = json.loads(line)
        assert " ".join(written.pop("paragraphs")).split() == record["text"].split()
        assert written == record
    assert split(output, seed) == output
