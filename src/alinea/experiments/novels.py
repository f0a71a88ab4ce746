"""Builds the papers' four sets of novels from Project Gutenberg's and Aozora Bunko's files."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from alinea.blocks import Kind
from alinea.errors import InputError
from alinea.experiments.sets import PARTS, GapSet, Part, Passage, Protocol, from_paragraphs
from alinea.formats import aozora, gutenberg
from alinea.formats.decoding import decode
from alinea.lines import find_stanzas

LANGUAGES = {"fitzgerald": "en", "stevenson": "en", "twain": "en", "soseki": "ja"}

# The papers' counts of negative and positive gaps, in train, dev and test.
PUBLISHED_COUNTS = {
    "fitzgerald": ((14115, 3596), (1815, 398), (1816, 404)),
    "stevenson": ((13879, 2550), (1734, 319), (1596, 462)),
    "twain": ((19215, 2478), (2349, 364), (2277, 437)),
    "soseki": ((24553, 3625), (4327, 630), (9225, 1874)),
}
PUBLISHED_TOKENS = {
    "fitzgerald": (34.46, 36.61, 33.98),
    "stevenson": (45.35, 46.64, 44.72),
    "twain": (41.77, 40.09, 38.19),
}

_BOOKS = {
    "fitzgerald": """flappers-and-philosophers tales-of-the-jazz-age the-beautiful-and-damned
        the-great-gatsby this-side-of-paradise""",
    "stevenson": """dr-jekyll-and-mr-hyde kidnapped the-black-arrow the-master-of-ballantrae
        treasure-island weir-of-hermiston""",
    "twain": """a-connecticut-yankee-in-king-arthurs-court adventures-of-huckleberry-finn
        puddnhead-wilson the-adventures-of-tom-sawyer tom-sawyer-detective
        the-man-that-corrupted-hadleyburg-and-other-stories
        the-mysterious-stranger-and-other-stories""",
}
# In a collection, a story runs from its title to the next title, or to the end.
_STORIES: dict[str, Sequence[str | None]] = {
    "flappers-and-philosophers": (
        *("The Offshore Pirate", "The Ice Palace", "Head and Shoulders", "The Cut-Glass Bowl"),
        *("Bernice Bobs Her Hair", "Benediction", "Dalyrimple Goes Wrong", "The Four Fists", None),
    ),
    "tales-of-the-jazz-age": ("THE JELLY-BEAN.", "THE CAMEL'S BACK"),
}
_SOSEKI = ("sanshiro sorekara mon higansugimade kojin", "kokoro", "meian")

_GLOSSARY = "GLOSSARY"
_NAMED_HEADING = re.compile(r"(?:CHAPTER|Chapter|BOOK|PART) [\dA-Z]|(?:Produced by|Transcribed) ")
_LONGEST_TITLE = 10
_SENTENCE = re.compile(r"[^。]+。?|。")


def build(name: str, folder: Path) -> GapSet:
    if name == "soseki":
        protocol = Protocol("lines", dialogue_breaks=False, f1="documents")
        parts = [[c for w in works.split() for c in _chapters(folder, w)] for works in _SOSEKI]
    else:
        protocol = Protocol("lines", dialogue_breaks=False, doubtful=_GLOSSARY.lower())
        parts = [[] for _ in PARTS]
        for book in _BOOKS[name].split():
            for work, blocks in _works(folder, book):
                for part, passages in zip(parts, _cut(work, blocks, protocol), strict=True):
                    part += passages
    return GapSet(name, protocol, *(Part([p for p in part if p.labels]) for part in parts))


def _read(folder: Path, name: str) -> str:
    path = folder / f"{name}.txt"
    try:
        text = decode(path.read_bytes()).text
    except InputError as error:
        raise InputError(f"{path}: not a plain-text book") from error
    if not text.strip():
        raise InputError(f"{path}: the book is empty")
    return text


def _works(folder: Path, book: str) -> Iterator[tuple[str, list[str]]]:
    """The name and the blocks of each work in a Gutenberg file."""
    text = _read(folder, book)
    stanzas = find_stanzas(text[slice(*gutenberg.find_body(text))])
    blocks = [" ".join(word for line in lines for word in line.text.split()) for lines in stanzas]
    if book not in _STORIES:
        yield book, blocks
    for title, following in pairwise(_STORIES.get(book, ())):
        try:
            start = blocks.index(str(title))
            end = blocks.index(following, start) if following else len(blocks)
        except ValueError as error:
            raise InputError(f"{folder / book}.txt: the story {title} is not there") from error
        yield "-".join(re.findall(r"\w+", str(title).lower())), blocks[start:end]


def _cut(work: str, blocks: list[str], protocol: Protocol) -> Iterator[list[Passage]]:
    """A work's gaps, 80/10/10 in reading order. A glossary is a passage of its own."""
    story = blocks[: blocks.index(_GLOSSARY)] if _GLOSSARY in blocks else blocks
    whole = from_paragraphs(work, work, _sentences(blocks), protocol)
    count = len(whole.labels)
    end = count if story is blocks else sum(map(len, _sentences(story))) - 1
    edges = [0, count * 8 // 10, count * 9 // 10, count]
    for name, (first, last) in zip(PARTS, pairwise(edges), strict=True):
        pieces = {name: (first, min(last, end)), protocol.doubtful: (max(first, end), last)}
        cuts = {label: whole.between(*span) for label, span in pieces.items()}
        yield [Passage(f"{work}/{label}", work, p.sentences, p.labels) for label, p in cuts.items()]


def _sentences(blocks: list[str]) -> Iterator[list[str]]:
    from punkt import sent_tokenize

    return (sent_tokenize(block) for block in blocks if not _is_heading(block))


def _is_heading(block: str) -> bool:
    if block[0] in "\"“'‘":
        return False
    title = block[-1].isalnum() and len(block.split()) <= _LONGEST_TITLE
    return title or block == block.upper() or bool(_NAMED_HEADING.match(block))


def _chapters(folder: Path, work: str) -> Iterator[Passage]:
    """A sentence ends at each 。 and each line end. Only an indent opens a paragraph."""
    text = _read(folder, work)
    body = text[slice(*aozora.find_body(text))]
    chapters: list[list[list[str]]] = [[]]
    for span in aozora.find_lines(body):
        line = aozora.read_excerpt(body, span.start, span.end).block(span.kind).text
        indent = body[max(span.start - 2, 0) : span.start]
        if span.kind is Kind.FIXED and (
            indent == "　　" or "見出し" in body[span.start : span.end]
        ):
            chapters.append([])
        elif line:
            if indent.endswith("　") or not chapters[-1]:
                chapters[-1].append([])
            chapters[-1][-1] += _SENTENCE.findall(line)
    for number, paragraphs in enumerate(filter(None, chapters), 1):
        yield from_paragraphs(f"{work}/{number}", work, paragraphs, Protocol(dialogue_breaks=False))
