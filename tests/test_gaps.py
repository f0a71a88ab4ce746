import pytest

from alinea.gaps import find_gaps, sentence_gaps
from alinea.scripts import count_words, join, unpunctuated


def marked(text):
    for gap in reversed(find_gaps(text)):
        text = f"{text[:gap]}|{text[gap:]}"
    return text


@pytest.mark.parametrize(
    "expected",
    [
        "It rained. |We stayed in! |Did you? |No.",
        "He met Mr. Hyde and Dr. Lanyon at St. Paul's.",
        "It rose by 3.5 per cent. |Then it fell.",
        "She joined the U.S. Army and read J. R. Wells.",
        "He left the U.S. |The rest stayed.",
        "So did I. |Nobody minded.",
        "See https://example.com/a.B?c=D!E for more.",
        "Some fruit, e.g. pears, keeps. |See No. 5 and Fig. 2.",
        '"Go!" she said. |"Now."',
        "“Go!” she said. |“Now.”",
        '"I was—" |"Stop."',
        '"I was--" |"Stop."',
        "‘Who?’ he asked. |‘Me.’",
        "He said: |Nothing is lost.",
        "_It was over._ |So we thought.",
        "all lower case. |still two sentences",
        "One.\r\n  |Two",
        "« Viens ! » dit-elle. |—Non ? |Jamais.",
        "1. First, a list item.",
        "Il dit : |« Viens. » |Elle vint.",
        "„Komm!“ rief er. |»Nein.« |Am 3. Mai kam sie.",
        "Er kaufte z. B. Brot. |Sie wohnt im 2. Stock. |I am 2. |Then it ended.",
        "L’avv. Verdi uscì con l’ing. Russo. |O sr. Silva ficou.",
        "Он жил в г. Москве. |Это было в 1905 г. |Потом он уехал.",
        "「だめ」|がっかりした。|「雨」が好きだ。",
        "Llegó el Sr. Ruiz. |¿Quién? |¡Él!",
        "— Да, — сказал он. |— |Нет.",
        "雨だ。|傘はない！|本当か？|そうか……|行こう。",
        "「行こう」|「いやだ」|彼は黙った。",
        "「行こう」と私は言った。|とても寒いと兄が言う。",
        "「もう帰る。」と言った。|「『春』を読んだ」と云う。",
        "値は３．５だ。|ｿｳﾃﾞｽ｡|終わり。",
        "他说：|“走吧。”|她没有回答。",
    ],
)
def test_gaps(expected):
    assert marked(expected.replace("|", "")) == expected


@pytest.mark.parametrize("text", ["", " ", ".", ". ", "。", "」 \n", '"', "\r\n"])
def test_no_gap_without_words_on_both_sides(text):
    assert find_gaps(text) == []


def test_only_the_unpunctuated_stretch_has_word_gaps():
    before, stretch = "A short sentence here. ", "and so we went on " * 12
    text = f"{before}{stretch}to the end. Then a last one."
    between_words = sorted(set(find_gaps(text)) - set(sentence_gaps(text)))
    assert len(between_words) == len(stretch.split()) + 2
    assert text[between_words[0] :].startswith("so we went")
    assert text[between_words[-1] :].startswith("end. Then")


def test_a_long_sentence_with_commas_has_no_word_gaps():
    assert find_gaps("we walked on, and the road went with us, " * 10 + "until dark.") == []


def test_unpunctuated_japanese_has_a_gap_at_each_character():
    text = "それで私たちは駅まで歩いて行きました" * 8
    assert len(find_gaps(text)) == len(text) - 1


def test_join_adds_no_space_in_japanese():
    assert join(["One.", "Two.", "", "三。", "「四」"]) == "One. Two.三。「四」"


def test_unpunctuated_keeps_the_marks_inside_words():
    assert unpunctuated("“Don't—well-known, 3.5%!”") == "don't well-known 3.5%"
    assert unpunctuated("「行こう、すぐに。」") == "行こうすぐに"


@pytest.mark.parametrize(("text", "words"), [("a b\n c", 3), ("雨が降る", 2), ("雨 a 傘 b", 4)])
def test_count_words(text, words):
    assert count_words(text) == words
