import json

import pytest
from standin import StandIn

from alinea.errors import InputError
from alinea.formats.document import Settings
from alinea.formats.outputs import choose_format
from alinea.formats.pipeline import find_breaks, write
from alinea.formats.reading import read_document
from alinea.options import Options

MEETING = b"""WEBVTT

00:01.000 --> 00:02.500
<v Ann>The tide

00:02.500 --> 00:04.000
<v Ann>is out.

01:01:05.000 --> 01:01:06.000
<v Ann>Dig *here*.

01:01:07.250 --> 01:01:08.000
<v Bo_>&lt;b&gt;Yes
"""


def convert(to=None, **values):
    settings = Settings(**values)
    document = read_document(MEETING, "vtt", settings)
    breaks = find_breaks(document, StandIn(), Options())
    format = choose_format(document, "vtt", to, None)
    return write(document, breaks, "vtt", format, settings).data.decode()


def test_the_default_is_text_with_the_name_once_a_turn():
    assert convert() == "Ann: The tide is out.\n\nDig *here*.\n\nBo_: <b>Yes\n"


def test_markdown_with_timestamps_keeps_speech_as_text():
    assert convert("markdown", timestamps=True).split("\n\n") == [
        "[00:00:01] **Ann:** The tide is out.",
        r"[01:01:05] Dig \*here\*.",
        "[01:01:07] **Bo\\_:** \\<b>Yes\n",
    ]


def test_json_has_times_and_speakers():
    paragraphs = json.loads(convert("json"))["paragraphs"]
    assert [(p["start"], p["end"], p["speaker"]) for p in paragraphs] == [
        (1, 4, "Ann"),
        (3665, 3666, "Ann"),
        (3667.25, 3668, "Bo_"),
    ]


@pytest.mark.parametrize("format", ["srt", "vtt", "whisper", "jsonl"])
def test_binary_data_is_refused(format):
    with pytest.raises(InputError):
        read_document(bytes(range(256)) * 20, format, Settings())
