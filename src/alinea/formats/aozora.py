"""Aozora Bunko's notation: one paragraph a line, with 《ruby》 and ［＃notes］."""

import re

from alinea.blocks import Kind
from alinea.formats.excerpt import Excerpt
from alinea.layout import Shape, Span
from alinea.lines import find_stanzas

_NOTE = r"［＃(?:[^［］\r\n]|［[^［］\r\n]*］)*+］"
_RUBY = r"《[^《》\r\n]*》"
_MARKUP = re.compile(rf"{_NOTE}|{_RUBY}|｜(?=[^｜《\r\n]+《)")
# Chinese puts titles in the same brackets, so only kana after a kanji is taken for ruby.
_SIGN = re.compile(r"［＃|[一-鿿々]《[ぁ-ヿ]+》|[\r\n]底本：")
_HEADER = re.compile(r"-{20,}+\s+【テキスト中に現れる記号について】.*?-{20,}", re.DOTALL)
_COLOPHON = re.compile(r"(?<=[\r\n])(?:底本：|［＃本文終わり］)")
_HEADING = re.compile(r"見出し(?:終わり)?］")
_REFERS_BACK = re.compile(r"［＃「([^」]+)」[はにの]")
_RUBY_BASE = re.compile(r"(?:[一-鿿々〆ヶ※]{1,20}|[A-Za-zＡ-Ｚａ-ｚ]{1,40}|.)\Z")


def is_aozora(text: str) -> bool:
    return bool(_SIGN.search(text))


def find_body(text: str) -> tuple[int, int]:
    """Where the work starts and ends, between the key to the notation and the colophon."""
    header = _HEADER.search(text, 0, 10_000)
    start = header.end() if header else 0
    colophon = _COLOPHON.search(text, start)
    return start, colophon.start() if colophon else len(text)


def find_lines(text: str) -> list[Span]:
    spans = []
    for stanza in find_stanzas(text):
        for line in stanza:
            words = _MARKUP.sub("", line.text).strip()
            label = len(words) < 20 and not re.search("[。、」』！？]", words)
            if label or _HEADING.search(line.text):
                spans.append(Span(line.start, line.end, Kind.FIXED, Shape.HEADING))
            else:
                spans.append(Span(line.start, line.end, Kind.PARAGRAPH))
    return spans


def read_excerpt(text: str, start: int, end: int) -> Excerpt:
    """Hides ruby and notes from the model, and keeps each with the words that it is about."""
    excerpt = Excerpt(text, start, end)
    opened: dict[str, int] = {}
    done = start
    for match in _MARKUP.finditer(text, start, end):
        excerpt.show(done, text[done : match.start()])
        done, mark = match.end(), match.group()
        if mark == "｜":
            opened[mark] = match.start()
        elif mark.startswith("《"):
            base = _RUBY_BASE.search(text, max(start, match.start() - 40), match.start())
            excerpt.guard(opened.pop("｜", (base or match).start()), done)
        elif quoted := _REFERS_BACK.match(mark):
            about = excerpt.origins[-len(quoted[1]) :]
            excerpt.guard(about[0] if about else match.start(), done)
        elif mark.endswith("終わり］"):
            excerpt.guard(opened.pop(mark[:-4].replace("ここで", ""), match.start()), done)
        else:
            opened[mark[:-1].replace("ここから", "")] = match.start()
            # A note after ※ describes a character that the encoding lacks.
            excerpt.guard(match.start() - text.endswith("※", start, match.start()), done)
    excerpt.show(done, text[done:end])
    return excerpt
