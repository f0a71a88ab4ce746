import random

import pytest

from alinea.blocks import Kind
from alinea.errors import InputError
from alinea.formats.document import Settings, Timing
from alinea.formats.subtitles import read


def clock(seconds, mark="."):
    return f"00:{int(seconds // 60):02}:{seconds % 60:06.3f}".replace(".", mark)


def srt(*texts):
    return "".join(
        f"{n + 1}\n{clock(2 * n, ',')} --> {clock(2 * n + 2, ',')}\n{text}\n\n"
        for n, text in enumerate(texts)
    )


def vtt(*cues):
    return "WEBVTT\n\n" + "".join(f"{clock(a)} --> {clock(b)}\n{text}\n\n" for a, b, text in cues)


def parts(text):
    return read(text.encode(), Settings()).parts


def turns(text):
    return [(part.speaker, part.block.text) for part in parts(text)]


def test_cues_become_one_wall_with_their_times():
    [part] = parts(srt("The tide was\nout.", "We dug."))
    assert (part.block.text, part.block.kind) == ("The tide was out. We dug.", Kind.WALL)
    assert list(part.timings) == [Timing(0, 0, 2), Timing(13, 0, 2), Timing(18, 2, 4)]
    assert not part.block.nudges


def test_a_meeting_may_label_speakers_at_length_or_by_number():
    names = ["Ann Lee", "Maria de la Cruz | Acme Corp", "Ann Lee", "+1 555-0100"]
    found = turns(srt(*(f"{name}: Hello." for name in names)))
    assert found == [(name, "Hello.") for name in names]


def test_japanese_is_joined_without_spaces():
    assert turns(srt("潮が\n引いた。", "貝を掘る。")) == [(None, "潮が引いた。貝を掘る。")]


def test_longer_pauses_nudge_harder_up_to_a_limit():
    [part] = parts(
        vtt((0, 1, "A."), (1.9, 3, "B."), (5, 6, "C."), (10, 11, "D."), (900, 901, "E."))
    )
    assert list(part.block.nudges) == [(6, 1.5), (9, 3), (12, 4)]


@pytest.mark.parametrize(
    ("before", "after", "counts"),
    [
        ("I was going to...", "...tell you.", False),
        ("I saw the…", "Thames.", False),
        ("It rose by 50%", "I think.", False),
        ("The thing is --", "I forgot.", False),
        ("There were two:", "Ann and Bo.", False),
        ("I said,", '"Row."', False),
        ("I said", '"Row."', False),
        ('"Row,"', "Ann said.", False),
        ("We met at 5 p.m.", "on the quay.", False),
        ("I said, 'Row.'", "We rowed.", True),
        ("[Music]", "We rowed.", True),
        ("we rowed.", "it rained.", True),
        ("we rowed", "it rained", True),
        ("潮が引いた。", "貝を掘る。", True),
        ("潮が引いて、", "貝を掘る。", False),
    ],
)
def test_a_pause_does_not_count_in_mid_sentence(before, after, counts):
    [part] = parts(vtt((0, 1, before), (9, 10, after)))
    assert bool(part.block.nudges) == counts


def test_a_pause_shows_between_timed_words():
    [part] = parts(vtt((0, 9, "so<00:00:00.400><c> anyway</c><00:00:05.400><c> next</c>")))
    assert list(part.timings) == [Timing(0, 0, 0.4), Timing(3, 0.4, 1.4), Timing(10, 5.4, 6.4)]
    assert list(part.block.nudges) == [(10, 3)]


@pytest.mark.parametrize(
    ("cue", "text"),
    [
        ('{\\an8}<font color="#fff"><I>Low</I> <b.loud>tide</b></font>', "Low tide"),
        ("<c.yellow.bg>Fish</c> &amp; <lang fr>frites</lang>&nbsp;&#33;", "Fish & frites !"),
        ("List<String> if a <b and c> d&not e", "List<String> if a <b and c> d&not e"),
        ("&lt;i&gt; is a tag<br/>in HTML", "<i> is a tag in HTML"),
        ("<ruby>潮<rt>しお</rt></ruby>だ", "潮(しお)だ"),
        ("x --> y from 10:30 - 11:00", "x --> y from 10:30 - 11:00"),
        ("It was\n-5 degrees", "It was -5 degrees"),
        ("42", "42"),
        ("One half\n\nand the other", "One half and the other"),
        ("NOTE this", "NOTE this"),
    ],
)
def test_markup_goes_and_speech_stays(cue, text):
    assert turns(srt(cue, "End")) == [(None, f"{text} End".replace("だ End", "だEnd"))]


def test_webvtt_asides_and_identifiers_are_not_speech():
    text = (
        "WEBVTT - tides\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nREGION\nid:a\n\n"
        "opening\n00:01.000 --> 00:02.000 align:start\nOne\n\nNOTE checked\ntwice\n\n"
        "empty\n00:02.000 --> 00:02.500\n\nab-12/3\n0:0:2.5 --> 0:0:3.0\nTwo\n\nNOTE the end"
    )
    assert turns(text) == [(None, "One Two")]


COUNTING = srt("Count:", "3", "4", "Go.")


@pytest.mark.parametrize(
    "data",
    [
        COUNTING.encode("utf-8-sig"),
        COUNTING.encode("utf-16"),
        COUNTING.replace("\n", "\r\n").encode(),
        COUNTING.replace("\n", "\r").encode(),
        COUNTING.replace("\n", " \t\n").encode(),
        COUNTING.replace("\n", "\n\n").encode(),
        COUNTING.replace("\n\n", "\n").encode(),
        COUNTING.replace(",", ".").replace(" --> ", "-->").rstrip().encode(),
        (srt("Count:", "3") + "\ufeff" + srt("4", "Go.")).encode(),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "trailing", "spaced", "packed", "dots", "joined"],
)
def test_files_as_people_save_them(data):
    assert [part.block.text for part in read(data, Settings()).parts] == ["Count: 3 4 Go."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (srt("A", "B").replace("02,000 --> ", "02,000 -> "), "line 5 has damaged"),
        (srt("A", "B").replace("00:00:04,000", "soon"), "line 5 has damaged"),
        (srt("A", "B").replace("00:00:00,000", "00:0o:00,000"), "line 1 belongs to no cue"),
        (srt("A") + "2\nB\n", "line 5 has damaged or missing"),
        (srt("A") + "2\n00:00:0", "line 5 has damaged"),
        (vtt((0, 1, "A")) + "00:01.000 - 00:02.000\nB", "line 6 has damaged"),
        (vtt((0, 1, "A")) + "name\nsoon --> later\nB", "line 7 has damaged"),
        ("WEBVTT\n00:0x.000 --> 00:01.000\nA", "line 2 has damaged"),
        ("Lost words\n\n" + srt("A"), "line 1 belongs to no cue"),
        ("Only prose.", "no cue"),
    ],
)
def test_a_damaged_cue_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parts(text)


@pytest.mark.parametrize("text", ["", "WEBVTT\n", srt("", "<i></i>")])
def test_no_speech_is_no_transcript(text):
    assert turns(text) == []


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (
            ["<v.a Ann Lee>Hi.</v> <v Bo>Hello.", "<v Bo>Well?", "Tea?"],
            [("Ann Lee", "Hi."), ("Bo", "Hello. Well? Tea?")],
        ),
        (
            ["Ann: Hi.", "Ann: Look: rain", "bo's phone (2): So", "The plan for it is: wait."],
            [("Ann", "Hi. Look: rain"), ("bo's phone (2)", "So The plan for it is: wait.")],
        ),
        (
            [
                "Dr. Lee: Hi.",
                "It rains.",
                "A lot.",
                "Yes.\nBo:",
                "So?",
                "Go to",
                "Oslo: it is dry.",
            ],
            [("Dr. Lee", "Hi. It rains. A lot. Yes."), ("Bo", "So? Go to Oslo: it is dry.")],
        ),
        (
            ["It rains.", "Remember: boots.", "It snows.", "Remember: hats.", "Note: no more."],
            [(None, "It rains. Remember: boots. It snows. Remember: hats. Note: no more.")],
        ),
        (["Ann Lee: Hi.", "Ann\xa0Lee: So."], [("Ann Lee", "Hi. So.")]),
        (["Oslo: dry."], [(None, "Oslo: dry.")]),
        (
            ["See.", "Oslo: dry.", "Good.", "Bergen: wet.", "Bad."],
            [(None, "See. Oslo: dry. Good. Bergen: wet. Bad.")],
        ),
        (["Rain.", "ANN: Oh.", "No."], [(None, "Rain."), ("ANN", "Oh. No.")]),
        (
            ["[SPEAKER_00]: Hi", "[SPEAKER_00]: there", "(speaker 1) Yes"],
            [("SPEAKER_00", "Hi there"), ("speaker 1", "Yes")],
        ),
        (
            ["&gt;&gt; ANN: Shift x >> 2. >> Why?", ">> so"],
            [("ANN", "Shift x >> 2."), (None, "Why?"), (None, "so")],
        ),
        (["<i>- Tea?</i>\n-Yes.", "Good."], [(None, "Tea?"), (None, "Yes. Good.")]),
        (["- tea\n- yes"], [(None, "tea"), (None, "yes")]),
        (["It rained", "- and hard."], [(None, "It rained - and hard.")]),
        (["Tea? [SPEAKER_TURN]", "Yes."], [(None, "Tea?"), (None, "Yes.")]),
        (["田中：雨です。", "佐藤：はい。"], [("田中", "雨です。"), ("佐藤", "はい。")]),
    ],
)
def test_speakers(cues, expected):
    assert turns(srt(*cues)) == expected


@pytest.mark.parametrize(
    "cues",
    [
        ["No.", "No.", "No."],
        ["la la\nla la"] * 4,
        ["Go\nnow", "now\nplease", "and", "then", "stop"],
    ],
)
def test_words_said_twice_stay(cues):
    assert turns(srt(*cues)) == [(None, " ".join(" ".join(cues).split()))]


def test_a_word_said_twice_quickly_stays():
    assert turns(vtt((0, 1, "oh"), (1, 2, "no"), (2, 2.02, "no"))) == [(None, "oh no no")]


def test_three_lines_that_roll_up():
    assert turns(srt("a", "a\nb", "a\nb\nb", "b\nb\nc")) == [(None, "a b b c")]


def test_highlighted_words_are_one_cue():
    said = ["<u>Oh</u> no.", "Oh no.", "Oh <u>no.</u>"]
    [part] = parts(srt(*said, *said, "<u>No.</u>", "<u>No.</u>"))
    assert part.block.text == "Oh no. Oh no. No. No."
    assert part.timings[0] == Timing(0, 0, 6)


def youtube(lines, chance, timed):
    """Each line is typed out under the last one, and then held for a moment to scroll."""
    cues, above, now = [], " ", 0.0
    for line in lines:
        first, *rest = line.split()
        tags = "".join(f"<{clock(now + n / 4)}><c> {word}</c>" for n, word in enumerate(rest, 1))
        cues.append((now, now + 2, f"{above}\n{first + tags if timed else line}"))
        above = line if chance.random() < 0.8 else " "
        cues.append((now + 2, now + 2.01, f"{above}\n "))
        now += 2.01
    return vtt(*cues)


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("seed", range(40))
def test_rolling_captions_give_each_word_once(seed, timed):
    chance = random.Random(seed)
    size = chance.randint(2, 40)
    lines = [" ".join(chance.choices(["no", "go"], k=chance.randint(1, 3))) for _ in range(size)]
    text = youtube(lines, chance, timed)
    assert turns(text) == turns(text.replace(" \n", "\n")) == [(None, " ".join(lines))]


@pytest.mark.parametrize("seed", range(40))
def test_words_out_equal_words_in(seed):
    chance = random.Random(seed)
    words = ["tide", "No.", "7", "12", "a<b", "R&D", "é\u0301", "🦀", "*x*", "10:30", "NOTE", "#"]
    cues, expected = [], []
    for _ in range(chance.randint(1, 40)):
        name, said = chance.choice(["Ann", "Bo"]), chance.choices(words, k=chance.randint(1, 6))
        marked = [chance.choice(["{}", "<i>{}</i>"]).format(word) for word in said]
        cues.append(f"<v {name}>" + "".join(word + chance.choice(" \n") for word in marked).strip())
        expected += [(name, word) for word in said]
    found = turns(srt(*cues))
    assert [(name, word) for name, text in found for word in text.split()] == expected
    assert all(found[index][0] != found[index - 1][0] for index in range(1, len(found)))
