"""Markdown: its paragraphs are divided, in quotations, list items and footnotes too."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_block_dollar
from mdit_py_plugins.footnote.index import footnote_def

from alinea.blocks import Block, Break, Kind
from alinea.formats.decoding import decode
from alinea.formats.document import Breaks, Document, Part, Role, Settings, locate_in
from alinea.formats.excerpt import Excerpt
from alinea.formats.limits import MAX_NESTING, check_nesting
from alinea.formats.markdown_inline import make_parser, read_inline
from alinea.formats.markup import Edit, splice
from alinea.formats.spelling import Indents, find_indents, line_end_of
from alinea.lines import find_wraps

_FRONT_MATTER = re.compile(
    r"(?:---[ \t]*\n(?! ?\n).*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?=\n|\Z)",
    re.DOTALL,
)
# What extensions make a block of, and CommonMark takes for a paragraph: a MyST or Pandoc
# container, a LaTeX environment, a table without its rule, an MDX import.
_NOT_PROSE = re.compile(r":::|!!! |\\begin\{|\||(?:import|export) [^\n]*[={'\"]")
_NOTE_LABEL = re.compile(r"(\[\^[^\]]+\]:)[ \t]*")
_MATHS_END = re.compile(r"\$\$ *(?:\([^)$\n]+\))?[ \t]*$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Prose:
    """A paragraph, or with `reflow` a run of them."""

    start: int
    end: int
    prefix: str
    """What precedes it on its first line: the marks of its quotations, items and footnote."""

    @property
    def indent(self) -> str:
        """Only full-width spaces show; Markdown drops the others."""
        return self.prefix[len(self.prefix.rstrip("\u3000")) :]


@dataclass(frozen=True, slots=True)
class _Leaf:
    """A block that holds no other blocks. Its range is of whole lines."""

    start: int
    end: int
    part: Part
    prose: _Prose | None = None
    container: Token | None = None


def read(data: bytes, settings: Settings) -> Document:
    decoded = decode(data, settings.encoding)
    text = decoded.text
    references: dict[str, Any] = {}
    leaves, blanks = _parse(text, references)
    # With the marks of quotations blanked, a paragraph's inline markup is a slice of the file.
    blanked = (
        splice(text, blanks).replace("\r\n", "\n ").replace("\r", "\n").replace("\0", "\ufffd")
    )
    if settings.reflow:
        leaves = _run_together(leaves, blanked)
    kind = Kind.WALL if settings.reflow else Kind.PARAGRAPH
    parts, soft_breaks = [], []
    for last, leaf in zip([None, *leaves], leaves, strict=False):
        part, soft = _with_text(leaf, blanked, references, kind)
        listed = leaf.container and leaf.container.tag == "li"
        adjoins = bool(last and not listed and _runs_on(last, leaf, blanked))
        parts.append(replace(part, adjoins=adjoins))
        soft_breaks.append(soft if settings.unwrap or settings.reflow else set())

    def rewrite(breaks: Breaks, further: Sequence[Edit] = ()) -> bytes:
        line_end = line_end_of(text)
        outermost = (leaf.prose for leaf in leaves if leaf.prose and not leaf.container)
        habit = find_indents([(prose.indent, blanked[prose.start]) for prose in outermost])
        edits = list(further)
        for leaf, part, new, soft in zip(leaves, parts, breaks, soft_breaks, strict=True):
            if leaf.prose:
                indents = Indents() if leaf.container else habit
                edits += _edits(blanked, leaf.prose, part.in_source(new), soft, line_end, indents)
        return decoded.encode(splice(text, edits))

    return Document(parts, rewrite, source=text, locate=locate_in(text, parts), amend=rewrite)


def _parse(text: str, references: dict[str, Any]) -> tuple[list[_Leaf], list[Edit]]:
    """The leaves, and the edits that blank the marks of quotations."""
    lines = [match.span(1) for match in re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text)]
    source = "\n".join(text[start:end] for start, end in lines)
    if front := _FRONT_MATTER.match(source):
        source = "\n" * front.group().count("\n") + source[front.end() :]
    tokens = _tokens(source, references)
    leaves: list[_Leaf] = []
    blanks: list[Edit] = []
    containers: list[Token] = []
    done = 0
    for index, token in enumerate(tokens):
        if token.tag in ("blockquote", "li") or token.type.startswith("footnote_reference"):
            containers = [*containers, token] if token.nesting > 0 else containers[:-1]
            check_nesting(len(containers))
        if token.type != "inline" or not token.map or not token.content:
            continue
        opener = tokens[index - 1]
        if opener.type not in ("paragraph_open", "heading_open") or not opener.map:
            continue
        own = lines[opener.map[0] : opener.map[1]]
        if leaf := _leaf(text, own, opener, token.content, containers, blanks):
            leaves += [*_verbatim(text, done, leaf.start, blanks), leaf]
            done = leaf.end
    return [*leaves, *_verbatim(text, done, len(text), blanks)], blanks


def _tokens(source: str, references: dict[str, Any]) -> list[Token]:
    last_end = max((match.start() for match in _MATHS_END.finditer(source)), default=-1)
    maths = math_block_dollar(allow_labels=True, allow_blank_lines=True)

    def closed_maths(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        # The rule would search to the end of the file from every `$$` that is never closed.
        return state.bMarks[line] <= last_end and maths(state, line, end, silent)

    parser = make_parser()
    parser.core.ruler.disable("inline")
    parser.block.ruler.at("math_block", closed_maths)
    parser.block.ruler.before(
        "reference", "note", footnote_def, {"alt": ["paragraph", "reference"]}
    )
    # A list item is two levels, and the parser must go past the limit for that to be seen.
    parser.options["maxNesting"] = 2 * MAX_NESTING + 4
    return parser.parse(source, references)


def _verbatim(text: str, start: int, end: int, blanks: list[Edit]) -> list[_Leaf]:
    """Whatever lies between two paragraphs or headings: code, tables, HTML, definitions."""
    between = text[start:end]
    if not between.replace(">", "").strip():
        blanks.append(Edit(start, end, between.replace(">", " ")))
        return []
    block = Block(between.strip(), Kind.FIXED)
    return [_Leaf(start, end, Part(block, Role.VERBATIM, offset=end - len(between.lstrip())))]


def _leaf(
    text: str,
    lines: Sequence[tuple[int, int]],
    opener: Token,
    content: str,
    containers: Sequence[Token],
    blanks: list[Edit],
) -> _Leaf | None:
    start, end = lines[0][0], lines[-1][1]
    if opener.type == "heading_open":
        return _Leaf(start, end, Part(Block(content, Kind.FIXED), Role.HEADING, int(opener.tag[1])))
    if _NOT_PROSE.match(content):
        return None
    # The parser gives lines, not offsets; but each line of content is the end of its own line.
    filled = [(first, text[first:last].rstrip()) for first, last in lines]
    rows = [row.strip() for row in content.split("\n")]
    if len(rows) < len(
        filled
    ):  # Some versions drop lines of wide or no-break spaces at either end.
        filled = [(first, line) for first, line in filled if line.replace(">", "").strip()]
        rows = [row for row in rows if row]
    if len(rows) != len(filled):
        return None
    prefixes = [
        (first, line[: len(line) - len(row)])
        for (first, line), row in zip(filled, rows, strict=True)
    ]
    blanks += (Edit(first, first + len(mark), " " * len(mark)) for first, mark in prefixes)
    first, prefix = next(
        (pair for pair, row in zip(prefixes, rows, strict=True) if row), prefixes[0]
    )
    if (note := _NOTE_LABEL.search(prefix)) and prefix[note.end() :].strip():
        return None  # Parsers disagree on the indent of a list that opens on a footnote's line.
    prose = _Prose(first + len(prefix), filled[-1][0] + len(filled[-1][1]), prefix)
    container = containers[-1] if containers else None
    return _Leaf(start, end, _blank_part(containers, prefix), prose, container)


def _blank_part(containers: Sequence[Token], prefix: str) -> Part:
    """A paragraph's part, all but its text."""
    if note := _NOTE_LABEL.search(prefix):
        return Part(Block(""), Role.ITEM, label=note[1])
    items = [token for token in containers if token.tag == "li"]
    if items and prefix.replace(">", "").strip():
        label = items[-1].info + items[-1].markup if items[-1].info else ""
        return Part(Block(""), Role.ITEM, len(items), label)
    quoted = any(token.tag == "blockquote" for token in containers)
    return Part(Block(""), Role.QUOTE if quoted else Role.PARAGRAPH)


def _run_together(leaves: Sequence[_Leaf], blanked: str) -> list[_Leaf]:
    merged: list[_Leaf] = []
    for leaf in leaves:
        last = merged[-1] if merged else leaf
        if last is not leaf and last.prose and leaf.prose and _runs_on(last, leaf, blanked):
            merged[-1] = replace(last, end=leaf.end, prose=replace(last.prose, end=leaf.prose.end))
        else:
            merged.append(leaf)
    return merged


def _runs_on(last: _Leaf, leaf: _Leaf, blanked: str) -> bool:
    # A picture or a tag on its own is no part of the running prose.
    return last.container is leaf.container and all(
        prose and not blanked.startswith(("![", "<", "{"), prose.start)
        for prose in (last.prose, leaf.prose)
    )


def _with_text(
    leaf: _Leaf, blanked: str, references: dict[str, Any], kind: Kind
) -> tuple[Part, set[int]]:
    """The leaf's part with its visible text, and the offsets of the line ends that only wrap."""
    if leaf.part.role is Role.VERBATIM:
        return leaf.part, set()
    excerpt = Excerpt(blanked, leaf.start, leaf.end)
    if leaf.prose:
        start, end = leaf.prose.start, leaf.prose.end
        soft = read_inline(blanked[start:end], start, excerpt, references)
    else:
        soft, kind = read_inline(leaf.part.block.text, leaf.start, excerpt, references), Kind.FIXED
    block = excerpt.block(kind)
    return replace(
        leaf.part, block=block if block.text else Block("", Kind.FIXED), excerpt=excerpt
    ), soft


def _edits(
    blanked: str,
    prose: _Prose,
    breaks: Sequence[Break],
    soft: set[int],
    line_end: str,
    indents: Indents,
) -> Iterator[Edit]:
    # A quotation mark takes one space after it for itself; a list item's marker becomes spaces,
    # and a footnote's label four of them, whatever its length.
    prefix = re.sub(r">(?=[^> \t])", "> ", prose.prefix)
    prefix = re.sub(r"[^>\s]", " ", _NOTE_LABEL.sub("    ", prefix))
    for found in breaks:
        margin = prefix.removesuffix(prose.indent) + indents.before(
            blanked[found.start], prose.indent
        )
        yield Edit(found.end, found.start, line_end + prefix.rstrip() + line_end + margin)
    broken = {found.start for found in breaks}
    for start, end, space in find_wraps(blanked, prose.start, prose.end) if soft else ():
        if end not in broken and not soft.isdisjoint(range(start, end)):
            # Emphasis that ends in punctuation needs the space, in Japanese too.
            marked = blanked[start - 1] in "*_~" or blanked[end] in "*_~"
            yield Edit(start, end, " " if marked else space)
