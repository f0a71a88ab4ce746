import json
import random
import re
import textwrap

import pytest
from standin import StandIn, convert, sentences

from alinea import InputError, OptionError
from alinea.formats import decoding
from alinea.formats.reading import read_paragraphs

PAGE = " ".join(sentences(0, 30))
JAPANESE = "朝から雨が降っていた。私は駅まで歩くのをやめて、角の停留所でバスを待った。"
GUTENBERG = """\
The Project Gutenberg eBook of The Ferry. It costs nothing. Share it.

*** START OF THIS PROJECT GUTENBERG EBOOK THE
FERRY ***

{}

End of Project Gutenberg's The Ferry. By nobody.

*** END OF THIS PROJECT GUTENBERG EBOOK THE FERRY ***

Here are the terms. They run
over two lines. Read them.
"""
AOZORA = """\
渡し舟
作者不詳

-------------------------------------------------------
【テキスト中に現れる記号について】

《》：ルビ。読みを示す。
-------------------------------------------------------

［＃５字下げ］一。朝。［＃「一。朝。」は中見出し］

{}

底本：「架空の全集」。初版。
"""
RUBY = [
    "｜渡し舟《わたしぶね》",
    "船頭《せんどう》",
    "※［＃「舟＋少」、第4水準。2-85］《こぶね》",
    "来ない。来ない［＃「来ない。来ない」に傍点］",
    "［＃割り注］昔の話。本当だ［＃割り注終わり］",
]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PAGE + " Café.", "utf-8"),
        ("\ufeff" + PAGE, "utf-8"),
        ("\ufeff" + PAGE + " Café.", "utf-16-le"),
        ("\ufeff" + JAPANESE, "utf-16-be"),
        (PAGE + " Café.", "cp1252"),
        (f"{PAGE} Two cafés shut. " + " ".join([PAGE] * 9), "cp1252"),
        ("It’s shut. “Cafés” don’t open — not today.", "cp1252"),
        ("It’s late. She’s gone. They’re home. That’s that. " * 9 + "Yes.", "cp1252"),
        (JAPANESE * 10, "cp932"),
        ("Send charset=windows-1252 with it. Café.", "utf-8"),
        ("A bell\a rang. An escape\x1b[0m followed.\0", "utf-8"),
    ],
    ids=lambda value: value[-9:].encode("ascii", "replace").decode().replace("\0", ""),
)
def test_encoding_and_byte_order_mark_are_kept(text, encoding):
    expected = re.sub(r"(?<=[.!?]) |(?<=。)(?=.)", "\n\n", text)
    assert convert(text.encode(encoding)) == expected.encode(encoding)
    assert convert(text.encode(encoding), to="json").decode() == convert(text, to="json")


@pytest.mark.parametrize("encoding", ["koi8-r", "utf-16", "utf-16-be", "utf-8-sig", "utf-32-le"])
def test_a_named_encoding_overrides_detection(encoding):
    data = "Паром ушёл. Никто не видел.".encode(encoding)
    assert convert(data, encoding=encoding) == "Паром ушёл.\n\nНикто не видел.".encode(encoding)


def test_a_wrong_or_unknown_encoding_is_named():
    with pytest.raises(InputError, match="--encoding"):
        convert(b"Caf\xe9.", encoding="utf-8")
    with pytest.raises(OptionError, match="klingon"):
        convert(b"Text.", encoding="klingon")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n1 0 obj", "pdftotext"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"\.docx"),
        (b"{\\rtf1 Hello.}", "RTF"),
        (b"PK\x03\x04\x14\0", "ZIP"),
        (bytes(range(128)) * 9, "not text"),
        (random.Random(0).randbytes(4000), "not text"),
        (PAGE.encode("utf-16-le"), "--encoding"),
    ],
    ids=range(7),
)
def test_what_is_not_text_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        convert(data)


def test_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_TEXT_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        convert(PAGE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("\r\n", "\r\n"),
        ("One. Two.", "One.\n\nTwo."),
        ("One. Two.\r\n", "One.\r\n\r\nTwo.\r\n"),
        ("One. Two.\rThree.", "One.\rTwo.\rThree."),
        ("One.  Two. \n\n\nThree.", "One.\n\n\nTwo. \n\n\nThree."),
        ("Title\nOne. Two.", "Title\nOne.\n\nTwo."),
        ("One. Two.\n\tThree.\n\tFour.", "One.\n\tTwo.\n\tThree.\n\tFour."),
        ("One.\n\n    Two. Three.\n\nFour.", "One.\n\n    Two.\n\n    Three.\n\nFour."),
        (
            "　雨だ。「行こう」傘を取った。\n「待て」",
            "　雨だ。\n「行こう」\n　傘を取った。\n「待て」",
        ),
        ("　雨だ。傘を取った。", "　雨だ。\n　傘を取った。"),
        ("雨だ。傘を取った。\n\n外へ出た。", "雨だ。\n\n傘を取った。\n\n外へ出た。"),
    ],
)
def test_a_break_is_spelt_as_the_file_spells_its_own(text, expected):
    assert convert(text) == expected


def test_where_line_ends_are_wraps_a_break_is_a_blank_line():
    text = "\n".join(textwrap.fill(" ".join(sentences(seed, 4)), 70) for seed in range(6))
    once = convert(text)
    assert once.count("\n\n") >= 18
    assert convert(once).split("\n\n")[:3] == once.split("\n\n")[:3]


@pytest.mark.parametrize("between", ["\n", "\n    "])
def test_a_break_in_mid_sentence_is_read_back_as_a_break(between):
    text = between.join(" ".join(sentences(seed, 3)) for seed in range(6))
    divided = json.loads(convert(text, to="json", divider=StandIn(0, share=0.1)))["paragraphs"]
    once = convert(text, divider=StandIn(0, share=0.1))
    again = json.loads(convert(once, to="json", divider=StandIn(0, share=0)))["paragraphs"]
    assert [each["text"] for each in again] == [each["text"] for each in divided]


def test_the_parts_of_a_wrapped_item_line_up_and_the_next_item_stays_apart():
    first = "- The ferry left before dawn and nobody on the\n  quay saw it go."
    second = "Marta said later that she had\n  heard an engine somewhere beyond the breakwater."
    once = convert(f"{first} {second}\n- It rained.")
    assert once == f"{first}\n\n  {second}\n- It rained."
    again = json.loads(convert(once, to="json"))["paragraphs"]
    assert [each["text"] for each in again] == [first, second, "- It rained."]


def test_unwrap_joins_prose_and_leaves_verse():
    first, second = sentences(3, 1)[0][:-1] * 4 + ".", sentences(4, 1)[0][:-1] * 4 + "."
    japanese = JAPANESE[12:-1] * 3 + "。"
    verse = "The tide is out,\nThe boats lie down."
    text = "\n\n".join([textwrap.fill(first, 50), verse, textwrap.fill(second, 50)])
    assert convert(text, unwrap=True) == "\n\n".join([first, verse, second])
    assert convert(textwrap.fill(japanese, 20), unwrap=True) == japanese


def test_reflow_forgets_old_breaks_but_not_headings():
    text = "Dawn\n\nOne came.\nTwo came.\n\nThree came.\n\nNoon\n\nFour came.\n"
    expected = "Dawn\n\nOne came. Two came. Three came.\n\nNoon\n\nFour came.\n"
    assert convert(text, divider=StandIn(0, share=0), reflow=True) == expected
    assert convert("One.\nTwo.\n", reflow=True) == "One.\n\nTwo.\n"


@pytest.mark.parametrize("seed", range(40))
def test_the_words_out_are_the_words_in(seed):
    chance = random.Random(seed)
    blocks = [" ".join(sentences(chance.random(), chance.randint(1, 5))) for _ in range(6)]
    blocks += ["A Heading", "- an item 😀", "1. e\u0301 <mask> [SEP]"]
    chance.shuffle(blocks)
    width = chance.choice([25, 70, 9999])
    text = chance.choice(["\n", "\n\n", "\n  ", "\n\f"]).join(
        textwrap.fill(b, width) for b in blocks
    )
    text = GUTENBERG.format(text) if seed % 3 == 0 else text
    text = text.replace("\n", chance.choice(["\n", "\r\n", "\r"]))
    flags = {"unwrap": chance.random() < 0.3, "reflow": chance.random() < 0.3}
    assert convert(text, divider=StandIn(seed), **flags).split() == text.split()
    paragraphs = json.loads(convert(text, to="json", divider=StandIn(seed)))["paragraphs"]
    assert all(text[each["start"] : each["end"]] == each["text"] for each in paragraphs)
    assert [word for each in paragraphs for word in each["text"].split()] == text.split()


@pytest.mark.parametrize("flags", [{}, {"unwrap": True}, {"reflow": True}])
def test_gutenberg_header_and_licence_are_never_touched(flags):
    assert convert(GUTENBERG.format("One. Two."), **flags) == GUTENBERG.format("One.\n\nTwo.")


def test_aozora_header_heading_and_colophon_are_never_touched():
    text = AOZORA.format("　舟《ふね》が来た。｜渡し守《わたしもり》がいた。「乗れ」\n　乗った。")
    expected = text.replace("来た。", "来た。\n　").replace("いた。", "いた。\n")
    as_saved = [each.replace("\n", "\r\n").encode("cp932") for each in (text, expected)]
    assert convert(as_saved[0]) == as_saved[1]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("to", ["text", "html"])
def test_ruby_and_notes_stay_with_their_words(seed, to):
    chance = random.Random(seed)
    chosen = chance.choices(RUBY, k=12)
    text = AOZORA.format(
        "　" + "".join(each + chance.choice(["。", "が", "。\n　"]) for each in chosen)
    )
    out = convert(text, to=to, divider=StandIn(seed, share=1), reflow=seed % 2 == 1)
    assert [out.count(each) for each in RUBY] == [chosen.count(each) for each in RUBY]
    assert out.count("\n") > text.count("\n")
    if to == "text":
        assert "".join(out.split()) == "".join(text.split())


def test_training_reads_only_the_prose(tmp_path):
    book, japanese = tmp_path / "book.txt", tmp_path / "japanese.txt"
    book.write_text(GUTENBERG.format("Chapter 1\n\nIt was\nlate.\n\nWe left."))
    japanese.write_bytes(AOZORA.format("　舟《ふね》が来た。").encode("cp932"))
    assert read_paragraphs(book) == [["It was late.", "We left."]]
    assert read_paragraphs(japanese) == [["舟が来た。"]]
