"""Spells new breaks in HTML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from alinea.formats.flow import Cut, Flow, Join
from alinea.formats.html_tree import STRAY, is_closed, tags
from alinea.formats.markup import MAX_REPEATED, Edit, Node, end_tags, lift, start_tag
from alinea.lines import LINE_END
from alinea.scripts import joiner

TAKE_PARAGRAPHS = tags(
    "#document article aside blockquote body center dd details dialog div fieldset figcaption"
    " figure footer form header html li main section td"
)
REPEATABLE = tags(
    "a b bdi bdo big cite del dfn em font i ins mark nobr s small span strike strong u"
)
UNIQUE_ATTRIBUTES = tags("id name")
LINE_START = re.compile(r"(?:\r\n|[\r\n])[ \t]*\Z")
BR = re.compile(r"<br ?/?>", re.IGNORECASE)


@dataclass(slots=True)
class Run(Flow):
    """Text and inline elements that stand side by side in a container."""

    container: Node = field(init=False)
    nodes: Sequence[Node] = ()
    apart: bool = True
    """False where it may run on into an inline element that holds a block."""
    joined: bool = False
    """Whether `reflow` made it of several paragraphs. `container` is then the last of them."""

    def drop_wrap(self, source: str, following: str) -> None:
        """A line end in the source is no space beside Japanese or Chinese."""
        if len(self.pieces) < 2 or (wrap := self.pieces[-1]).text != " " or wrap.node.literal:
            return
        before = self.pieces[-2].text
        if LINE_END.search(source, wrap.node.start, wrap.node.end) and not joiner(
            before, following
        ):
            self.pieces[-1] = wrap._replace(text="")
            self.length, self.last = self.length - 1, before[-1:] or self.last


def write_changes(source: str, runs: Iterable[tuple[Run, list[Cut | Join]]]) -> Iterator[Edit]:
    line_end = re.search(r"\r\n|[\r\n]", source)
    for run, changes in runs:
        speller = _Speller(source, run, line_end[0] if line_end else "\n")
        for change in changes:
            yield from speller.cut(change) if isinstance(change, Cut) else _join(change)
        if speller.wrapped:
            yield Edit(run.nodes[0].start, run.nodes[0].start, "<p>")
            yield Edit(run.nodes[-1].end, run.nodes[-1].end, "</p>")


def _join(join: Join) -> Iterator[Edit]:
    seam = next(space for space in join.gap if space.piece.is_seam)
    for space in join.gap[join.gap.index(seam) if join.joiner else 0 :]:
        yield Edit(space.start, space.end, join.joiner if space is seam else "")


def _leads_in(node: Node) -> bool:
    """White space goes, and an empty anchor stays with the words that it points to."""
    if node.tag:
        return node.tag in ("a", "br", "span") and not node.children
    return not node.text.strip()


class _Speller:
    """Repeats a `<p>`, or makes some. Where neither is safe, or the page's way, writes `<br>`."""

    def __init__(self, source: str, run: Run, line_end: str) -> None:
        self.source = source
        self.is_paragraph = run.container.tag == "p" or run.joined
        self.wrapped = False
        own = LINE_START.search(source[max(run.container.start - 80, 0) : run.container.start])
        self.line_start = own[0] if own else line_end
        old_breaks = [run.text.count("\n", a.end, b.start) for a, b in pairwise(run.spans)]
        self.can_wrap = (
            run.container.tag in TAKE_PARAGRAPHS
            and run.apart
            and not old_breaks
            and "\n\n" not in run.text.replace(" ", "").strip()
            and all(map(_is_tidy, run.nodes))
        )
        brs = (BR.match(source, piece.node.start) for piece in run.pieces if piece.is_seam)
        singles = old_breaks.count(1)
        count = 1 if singles > max(2, len(old_breaks) - singles) else 2
        self.line_breaks = next((br[0] for br in brs if br), "<br/>") * count

    def cut(self, cut: Cut) -> Iterator[Edit]:
        node, position = cut.piece.node, cut.piece.node.position(cut.offset)
        spaces = sum(len(space.text) for space in cut.gap if space.piece is cut.piece)
        if cut.offset <= spaces:
            node = lift(cut.piece.guard or node, cut.piece.paragraph, _leads_in)
            position = node.start
        for space in reversed(cut.gap):
            position = space.start if space.end == position else position
        indent = cut.indent.replace("\t", "")
        yield Edit(position, position, self._markup(node, cut.piece.paragraph) + indent)
        yield from (
            Edit(space.start, space.end, "") for space in cut.gap if space.start >= position
        )

    def _markup(self, node: Node, paragraph: Node) -> str:
        inline = node.ancestors()[: node.depth - paragraph.depth - 1]
        repeated = [*inline, paragraph] if self.is_paragraph else inline
        if (
            not (self.is_paragraph or self.can_wrap)
            or any(element.tag not in REPEATABLE for element in inline)
            or sum(element.inner_start - element.start for element in repeated) > MAX_REPEATED
        ):
            return self.line_breaks + self.line_start
        closing = end_tags(self.source, repeated)
        opening = "".join(start_tag(self.source, e, UNIQUE_ATTRIBUTES) for e in reversed(repeated))
        if self.is_paragraph:
            return closing + self.line_start + opening
        self.wrapped = True
        return f"{closing}</p>{self.line_start}<p>{opening}"


def _is_tidy(top: Node) -> bool:
    return all(node.tag != STRAY and is_closed(node) for node in top.walk() if node.tag)
