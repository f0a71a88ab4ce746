"""HTML and XHTML: finds the prose in a page."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from charset_normalizer.utils import any_specified_encoding

from alinea.formats.decoding import ENCODINGS, Decoded, decode
from alinea.formats.document import Breaks, Document, Role, Settings
from alinea.formats.flow import Flow, Piece, deal
from alinea.formats.gutenberg import find_body
from alinea.formats.html_breaks import Run, write_changes
from alinea.formats.html_tree import (
    BLOCKS,
    EMBEDDED,
    HEADINGS,
    PREFORMATTED,
    is_closed,
    parse_html,
    tags,
)
from alinea.formats.markup import Node, splice
from alinea.formats.places import LineIndex, Place

DECLARATIONS = re.compile(rb"<(?:meta|\?xml)\b[^<>]*", re.IGNORECASE)
SUPERSETS = {"latin_1": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030", "euc_kr": "cp949"}
"""What browsers take these names to mean."""
NOT_PROSE = tags("address caption dt legend nav summary th")
PICTURES = EMBEDDED | tags("embed img input")
UNSEEN = EMBEDDED | tags("#comment base link meta")
WHOLE = tags("abbr button code kbd label math noscript output q ruby samp sub sup time tt var")
"""Never divided. Each half of a `q` would get quotation marks of its own."""
BOILERPLATE = re.compile(r"\b(?:pg-?(?:header|footer|boilerplate)|bibliographical_information)\b")
VERSE = re.compile(r"(?:^|[\s:])(?:poem|poetry|stanza|verse|song|hymn)(?!\S)")
MARK = re.compile(r"noteref|footnote-ref|fnanchor|pagebreak|pagenum")
NOTE_NUMBER = re.compile(r"[\[(]?(?:\d{1,4}|[*†‡]+)[\])]?")
LONGEST_MARK = 1000
"""Characters of source."""


def read(data: bytes, settings: Settings) -> Document:
    declared = any_specified_encoding(b" ".join(DECLARATIONS.findall(data, 0, 8192))) or "utf_8"
    # Scrapers save pages as Unicode and leave the old declaration in.
    likely = ["utf_8", "utf_16", SUPERSETS.get(declared, declared)]
    says_nothing = declared in ("ascii", "utf_8") or declared.startswith("utf_16")
    source = decode(data, settings.encoding, likely=ENCODINGS if says_nothing else likely)
    return read_page(source, settings)


def read_page(source: Decoded, settings: Settings) -> Document:
    root = parse_html(source.text)
    runs = _Reader(source.text, root, settings.reflow).runs
    parts = [part for flow in runs for part in flow.read(reflow=settings.reflow)]

    def rewrite(breaks: Breaks) -> bytes:
        edits = write_changes(source.text, deal(runs, breaks))
        return source.encode(splice(source.text, edits))

    lines = LineIndex(source.text)
    origins = [(run, span.start) for run in runs for span in run.spans]

    def locate(index: int, offset: int) -> Place:
        run, start = origins[index]
        return lines.place(run.position(start + offset))

    title = next((node for node in root.walk(skip=("body", "svg")) if node.tag == "title"), None)
    return Document(parts, rewrite, title.content().strip() if title else None, locate=locate)


@dataclass(frozen=True, slots=True)
class _Context:
    """What the elements around some text make of it."""

    role: Role = Role.PARAGRAPH
    level: int = 1
    lists: int = 0
    fixed: bool = False
    preformatted: bool = False

    def inside(self, element: Node) -> "_Context":
        tag, names = element.tag, _names(element)
        if tag in HEADINGS:
            return replace(self, role=Role.HEADING, level=int(tag[1]), fixed=True)
        if tag in PREFORMATTED:
            return replace(self, role=Role.VERBATIM, fixed=True, preformatted=True)
        if VERSE.search(names) or BOILERPLATE.search(names):
            return replace(self, role=Role.VERSE, fixed=True)
        if tag in NOT_PROSE:
            return replace(self, fixed=True)
        if tag == "li":
            return replace(self, lists=self.lists + 1)
        return replace(self, role=Role.QUOTE) if tag == "blockquote" and not self.fixed else self


def _names(element: Node) -> str:
    attributes = element.attributes
    if not attributes:
        return ""
    return " ".join(attributes.get(key, "") for key in ("class", "epub:type", "role")).lower()


class _Reader:
    def __init__(self, source: str, root: Node, reflow: bool) -> None:
        self.source, self.reflow = source, reflow
        self.runs: list[Run] = []
        self.label: str | None = None
        """That of a list item whose first text is still to come."""
        self.body_start, self.body_end = find_body(source)
        self.containers = _containers(root)
        self._read_container(root, _Context())

    def _read_container(self, container: Node, context: _Context) -> None:
        start = container.attributes.get("start", "")[:9]
        number = int(start) if start.isdecimal() else 1
        apart = all(node.tag in BLOCKS for node in container.children if node in self.containers)
        for is_container, nodes in groupby(container.children, key=self.containers.__contains__):
            if not is_container:
                self._read_run(list(nodes), container, context, apart)
                continue
            for node in nodes:
                if node.tag == "li":
                    self.label = f"{number}." if container.tag == "ol" else ""
                    number += 1
                self._read_container(node, context.inside(node))
        if container.tag == "li":
            self.label = None

    def _read_run(self, nodes: list[Node], container: Node, context: _Context, apart: bool) -> None:
        shown = [
            node for node in nodes if node.tag not in UNSEEN and (node.tag or node.text.strip())
        ]
        if not shown:
            return
        fixed = context.fixed or nodes[0].start < self.body_start or nodes[-1].end > self.body_end
        carries_on = not fixed and self._carries_on(container, nodes)
        if self.reflow and carries_on:
            run = self.runs[-1]
            run.add_edge(run.container, container, container.inner_start)
            run.joined = True
        else:
            adjoins = carries_on and not context.lists and self.runs[-1].last != "\n"
            run = Run(context.role, context.level, fixed=fixed, adjoins=adjoins)
        run.container, run.nodes, run.apart = container, shown, apart
        for node in nodes:
            self._read_inline(node, run, context.preformatted, None)
        if run.joined or not run.length:
            return
        if self.label is not None and run.role is not Role.HEADING:
            run.role, run.level, run.label = Role.ITEM, context.lists, self.label
        self.label = None
        self.runs.append(run)

    def _carries_on(self, paragraph: Node, nodes: list[Node]) -> bool:
        """Whether nothing but the break is lost if this paragraph joins the one before it."""
        before = paragraph.neighbour()
        if not (before and self.runs and self.runs[-1].container is before) or self.runs[-1].fixed:
            return False
        return (
            paragraph.tag == before.tag
            and paragraph.tag in ("p", "div")
            and paragraph.attributes == {k: v for k, v in before.attributes.items() if k != "id"}
            and len(nodes) == len(paragraph.children)
            and not any(child in self.containers for child in before.children)
            and bool(paragraph.content().strip())
            and not any(node.tag == "img" for each in (before, paragraph) for node in each.walk())
            and all(is_closed(node) for node in before.walk() if node.tag and node is not before)
        )

    def _read_inline(self, node: Node, run: Run, preformatted: bool, guard: Node | None) -> None:
        if not node.tag:
            text = node.text
            if preformatted and text == " ":
                text = self.source[node.start : node.end].replace("\r\n", "\n")
            elif text == " " and run.last in " \n":
                text = ""
            elif not preformatted:
                run.drop_wrap(self.source, text)
            run.add(Piece(node, text, run.container, guard))
        elif node.tag == "br":
            run.add(Piece(node, "\n", run.container, guard))
        elif node.tag == "rt":
            run.add_ruby(node.content().strip())
        elif _is_mark(node, run):
            run.add_mark(node.content().strip())
        elif node.tag in PICTURES:
            run.add(Piece(node, "", run.container, guard))
        else:
            whole = node.tag in WHOLE or ":" in node.tag
            for child in node.children:
                self._read_inline(child, run, preformatted, guard or (node if whole else None))


def _containers(root: Node) -> set[Node]:
    """The blocks, and the other elements that hold one."""
    found: set[Node] = set()
    for node in root.walk(skip=EMBEDDED | {"button"}):
        holder = node if node.tag in BLOCKS else None
        while holder and holder not in found:
            found.add(holder)
            holder = holder.parent
    return found


def _is_mark(element: Node, run: Flow) -> bool:
    """Whether it is a note's or a page's number, which would hide the end of a sentence."""
    if element.tag not in ("a", "span", "sup") or element.end - element.start > LONGEST_MARK:
        return False
    if run.last == "\n":
        return False
    is_aozora_note = bool(element.children) and element.children[0].text.startswith("［＃")
    if is_aozora_note or MARK.search(_names(element)):
        return True
    if element.tag == "sup":
        return not (run.last.isalnum() or run.last.isspace())
    is_link = "#" in element.attributes.get("href", "") and not run.last.isspace()
    return is_link and bool(NOTE_NUMBER.fullmatch(element.content()))
