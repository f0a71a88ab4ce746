"""Finds the gaps: the offsets at which a paragraph could start.

A true break that is no gap is lost for good, so the patterns are generous and leave it to the
model to say no. They hold back only what is never a break.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from alinea.scripts import UNSPACED, count_words

_DASHES = "—–―─⸺⸻"
_QUOTES = "\"'“”‘’„‚«»‹›"
_OPENERS = _QUOTES + "([{*_¿¡"
_UNSPACED_ENDS = "。．｡！？"
_UNSPACED_CLOSERS = "」』｣）］】〕〉》〟"
_UNSPACED_OPENERS = "「『｢（［【〔〈《〝“‘"

# Abbreviations that lead into the next word, and so never end a paragraph.
_LEADING = frozenset(
    """Mr Mrs Ms Messrs Dr Prof Rev Hon Capt Col Gen Lt Lieut Sgt Maj Adm Gov Sen Rep Pres Fr Mt Ft
    Mme Mlle Mmes MM Mgr Hr Frl Sr Sra Srta Dra Sig Dott Avv Exc Snr vs v cf Cf viz e.g E.g i.e I.e
    pp Fig fig Vol vol approx ca bzw vgl z.B d.h Nr ул им проф
    Ing sig sigg dott avv ing sr sra srta Dña гр тов св т.е т.к""".split()  # noqa: SIM905
)
# After "U.S." or an initial, only a word like these shows that a new sentence has begun.
_SENTENCE_OPENERS = frozenset(
    """A After All Also Although An And Another As At Before Both But By During For From He Her
    Here His How However I If In It Its Many Meanwhile Most My No Now Of On One Our She Since So
    Some That The Their Then There These They This Those Though Today We Well What When While Why
    With Yet You Der Die Das Er Sie Es Le La Les Il Elle El Los O Ele Ella Он Она Но И В""".split()  # noqa: SIM905
)
_INITIALS = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]|(?!I$)[A-ZÀ-ÞА-Я]|St|Ste|Jr")
_GERMAN_DATE = re.compile(
    r"(?:Januar|Februar|März|Mai|Juni|Juli|Oktober|Dezember|Jahrhunderts?)\b"
    r"|(?:April|August|September|November)\b(?! (?:is|was|saw|\d\d?\b))"
)
# Abbreviations that only their neighbours show to be such: z. B., im 2. Stock, в г. Москве.
_MID_PHRASE = re.compile(
    r"(?<!\S)(?:(?:z(?=\.\s*B\.)|d(?=\.\s*h\.)|u(?=\.\s*a\.)|p(?=\.\s*e[jx]\.)|т(?=\.\s*[ек]\.))"
    r"|(?:[Ii]m|[Zz]u[mr]|[Vv]om|[Bb]eim|[Dd]e[mnrs]|[Dd]as) \d\d?|(?:в|из|до|у|под) г)\.\s*"
)
_LETTER = re.compile(r"[^\W\d_]")
_LAST_WORD = re.compile(r"[\w.]*$")
_FIRST_WORD = re.compile(r"\w*")

_SPACE_BY_A_MARK = re.compile(
    rf"(?<=[^\w\s])\s+(?=\S)|(?<=_)\s+(?=\S)|(?<=\w)\s+(?=[{re.escape(_QUOTES + _DASHES)}]|--)"
)
# French sets closing marks off with a space; they stay with the words before them.
_DETACHED_CLOSER = re.compile(r"[!?;:,)\]]|[»”’›][.,;:!?)]*(?:\s|$)|\.(?!\.)")
_UNSPACED_END = re.compile(
    rf"(?:[{_UNSPACED_ENDS}{_UNSPACED_CLOSERS}]|(?<=[{UNSPACED}])(?:[!?]|\.(?![\w.])"
    rf"|\.(?=[{UNSPACED}])|[…‥—―─]+|[”’]|[：；]|[:、，](?=\s*[{_UNSPACED_OPENERS}])))"
    rf"[{_UNSPACED_ENDS}{_UNSPACED_CLOSERS}!?”’)]*\s*"
)
# What carries the sentence on: a comma, a decimal, or a particle after a quotation (」と言った).
_CARRIES_ON = re.compile(
    r"[、，,､]|(?<=[0-9０-９]．)[0-9０-９]"
    r"|(?:と|(?<=[」』])と[^、。「」]{1,8}[はがも])(?:[言云思申答尋訊聞叫呼書]|い[っいうわひふ]|おっしゃ)"
    r"|(?<=[^。\s])(?:って|など|[をがの](?![っん])|[にはもでへや](?![ぁ-ゖ、]))"
)

_WORD_GAP = re.compile(
    rf"\s+(?=\S)|(?<=[{UNSPACED}])(?<![{_UNSPACED_OPENERS}])(?=[\w{_UNSPACED_OPENERS}])"
    rf"|(?<=\w)(?=[{UNSPACED}])(?=[\w{_UNSPACED_OPENERS}])"
)
_CLAUSE_MARK = re.compile(r"[,;]\s|[、，；]")
# A stretch with no sentence end is taken for unpunctuated speech when it has this many words and
# hardly a comma, or when it is longer than nearly any sentence.
_RUN_ON_WORDS = 50
_WORDS_A_COMMA = 30
_ENDLESS_WORDS = 300


def find_gaps(text: str) -> list[int]:
    """Every gap, in order: sentence gaps, and the word gaps of stretches that have none."""
    sentences = sentence_gaps(text)
    return sorted(sentences + run_on_gaps(text, sentences))


def sentence_gaps(text: str) -> list[int]:
    spaced = (m.end() for m in _SPACE_BY_A_MARK.finditer(text) if _is_gap(text, *m.span()))
    unspaced = (m.end() for m in _UNSPACED_END.finditer(text))
    # A bullet, a number or a dialogue dash is no paragraph by itself.
    first = letter.start() if (letter := _LETTER.search(text)) else len(text)
    gaps = (gap for gap in {*spaced, *unspaced} if first < gap < len(text))
    return sorted(gap for gap in gaps if not _CARRIES_ON.match(text, gap))


def run_on_gaps(text: str, sentences: Sequence[int]) -> list[int]:
    """The word gaps of each stretch between sentence gaps that is too long to be a sentence."""
    gaps: list[int] = []
    for start, end in pairwise([0, *sentences, len(text)]):
        if end - start < 2 * _RUN_ON_WORDS:
            continue
        words = count_words(text[start:end])
        commas = len(_CLAUSE_MARK.findall(text, start, end))
        if words >= _ENDLESS_WORDS or words >= max(_RUN_ON_WORDS, commas * _WORDS_A_COMMA):
            gaps += (gap for gap in word_gaps(text, start, end) if not binds(text, gap))
    return gaps


def word_gaps(text: str, start: int, end: int) -> Iterator[int]:
    """The start of each word after the first; in Japanese and Chinese, of each character."""
    while start < end and text[start].isspace():
        start += 1
    last = start
    for match in _WORD_GAP.finditer(text, start, end):
        if match.end() > last:
            last = match.end()
            yield last


def end_before(text: str, gap: int) -> int:
    """Where the words before a gap end."""
    while gap and text[gap - 1].isspace():
        gap -= 1
    return gap


def binds(text: str, gap: int) -> bool:
    """Whether an abbreviation holds the two sides of a gap together: Mr. Hyde, 3. Mai."""
    end = end_before(text, gap)
    if text[end - 1 : end] != ".":
        return False
    word = _matched(_LAST_WORD.search(text[max(0, end - 12) : end - 1]))
    phrases = _MID_PHRASE.finditer(text, max(0, end - 12), gap + 4)
    if word in _LEADING or any(phrase.end() == gap for phrase in phrases):
        return True
    if word.isdigit():
        return len(word) <= 2 and bool(_GERMAN_DATE.match(text, gap))
    if word in ("No", "no", "p", "Nos"):
        return text[gap].isdigit()
    following = _matched(_FIRST_WORD.match(text, gap, gap + 12))
    is_opener = following in _SENTENCE_OPENERS and not text.startswith(".", gap + 1)
    return bool(_INITIALS.fullmatch(word) and following) and not is_opener


def clings(text: str, gap: int) -> bool:
    """Whether a mark or a particle beside a gap belongs to the words on its other side."""
    end = end_before(text, gap)
    is_detached_opener = text[end - 1] in "«‹“„([¿¡" and not text[max(end - 2, 0) : end - 1].strip()
    return is_detached_opener or bool(
        _DETACHED_CLOSER.match(text, gap) or _CARRIES_ON.match(text, gap)
    )


def _is_gap(text: str, end: int, start: int) -> bool:
    """Whether the white space `text[end:start]`, which touches a mark, could be a break."""
    before, after = text[end - 1], text[start]
    if clings(text, start):
        return False
    if after.islower():
        # Text that is all in lower case still has sentences; '"Go!" she said' is one.
        return before in ".?!" and text[end - 2 : end] != ".." and not binds(text, start)
    if before in ",;" or before.isalnum():
        # Only speech opens a paragraph in mid-sentence.
        opening = text[start : start + 6].lstrip(_OPENERS + _DASHES + "- ")
        return (after in _QUOTES + _DASHES + "-") and not opening[:1].islower()
    return not binds(text, start)


def _matched(match: re.Match[str] | None) -> str:
    return match.group() if match else ""
