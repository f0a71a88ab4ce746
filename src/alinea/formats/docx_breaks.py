"""Spells new breaks in WordprocessingML, plainly or as revisions.

A paragraph's properties belong to the mark at its end. So the last part of a divided paragraph
keeps the old mark, with its section break and its revisions, and the parts before it get new ones.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from itertools import count, groupby

from alinea.errors import InputError
from alinea.formats.docx_styles import Styles, by_tag, own, value
from alinea.formats.flow import EDGE, Cut, Join, Slice
from alinea.formats.markup import MAX_REPEATED, Edit, Node, end_tags, lift, start_tag

AUTHOR = "Alinea"
MARK_REVISIONS = ("ins", "del", "moveFrom", "moveTo")
LEAD_INS = {"rPr", "lastRenderedPageBreak", "bookmarkStart", "commentRangeStart", "permStart"}
PROPERTY_ORDER = {
    tag: rank
    for rank, tag in enumerate(
        """pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers
        pBdr shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE
        autoSpaceDN bidi adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents
        suppressOverlap jc textDirection textAlignment textboxTightWrap outlineLvl divId cnfStyle
        rPr sectPr pPrChange""".split()  # noqa: SIM905
    )
}
OF_THE_MARK = ("rPr", "sectPr", "pPrChange")
REVISION_ID = re.compile(r"""(<[\w.-]+:(?:ins|moveTo|\w+Change)\b[^<>]*?:id\s*=\s*["'])[^"']*""")
NAMESPACE = re.compile(r"http://(?:schemas.openxmlformats|purl.oclc).org/.*wordprocessingml/.*main")


class Writer:
    def __init__(self, source: str, root: Node, styles: Styles, tracked: bool) -> None:
        self.source, self.styles, self.tracked = source, styles, tracked
        prefixes = (key for key, uri in root.attributes.items() if NAMESPACE.fullmatch(uri))
        self.prefix = next((key for key in prefixes if key != "xmlns"), "w")
        used = (node.attributes.get("id", "") for node in root.walk())
        highest = max((int(key) for key in used if key.isdecimal() and len(key) < 10), default=0)
        # Headers and notes number their revisions in the same series, near those of the body.
        self.ids = count(highest + 10_000)
        self.date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:00Z")
        self.joined: set[Node] = set()
        """Paragraphs whose own mark goes, or whose start does where changes are not tracked."""

    def write(self, changes: Sequence[Cut | Join]) -> Iterator[Edit]:
        """The edits for the changes to one flow."""
        self.joined.clear()
        cuts: dict[Node, list[Cut]] = {}
        for change in changes:
            if isinstance(change, Cut):
                cuts.setdefault(change.piece.paragraph, []).append(change)
                for space in change.gap:
                    yield from self._remove(space, "") if space.piece.is_seam else ()
            else:
                yield from self._join(change)
        for paragraph in sorted({*cuts, *self.joined}, key=lambda node: node.start):
            yield from self._divide(paragraph, cuts.get(paragraph, []))

    def _join(self, join: Join) -> Iterator[Edit]:
        doomed = [s for s in join.gap if s.text.strip(" ")]
        joiner = join.joiner if len(doomed) == len(join.gap) else ""
        for space in doomed:
            yield from self._remove(space, joiner if space is doomed[0] else "")

    def _remove(self, space: Slice, instead: str) -> Iterator[Edit]:
        node = space.piece.node
        if node.tag == EDGE and node.previous:
            self.joined.add(node.previous if self.tracked else space.piece.paragraph)
            end = space.start if self.tracked else space.end
            yield Edit(space.start, end, self._new_run(instead, _last_run(node.previous)))
            return
        yield from self._preserve(node)
        markup = self._text(instead) if node.tag else instead
        if self.tracked:
            held = self.source[space.start : space.end]
            held = held if node.tag else self._text(space.text, "delText")
            deleted = self._revision("del", self._run(held, node))
            markup = self._interrupt(node, deleted + self._new_run(instead, node))
        yield Edit(space.start, space.end, markup)

    def _divide(self, paragraph: Node, cuts: Sequence[Cut]) -> Iterator[Edit]:
        old = own(paragraph)
        if self.tracked or paragraph not in self.joined:
            start, end = (old.start, old.end) if old else (paragraph.inner_start,) * 2
            yield Edit(start, end, self._properties(paragraph, cuts, 0))
        opening = start_tag(self.source, paragraph, ("paraid", "textid"))
        between = end_tags(self.source, [paragraph]) + opening
        for number, cut in enumerate(cuts, 1):
            node, position = cut.piece.node, cut.piece.node.position(cut.offset)
            if cut.piece.guard or not cut.offset:
                node = lift(cut.piece.guard or node, paragraph, _leads_in)
                position = node.start
            yield from self._preserve(node)
            head = between + self._properties(paragraph, cuts, number)
            markup = self._interrupt(node, head + self._new_run(cut.indent, cut.piece.node))
            if len(markup) > MAX_REPEATED:
                raise InputError("a paragraph has too much formatting to repeat; clear it in Word")
            yield Edit(position, position, markup)

    def _properties(self, paragraph: Node, cuts: Sequence[Cut], number: int) -> str:
        """The `w:pPr` of one part of a paragraph, counted from 0."""
        old = {tag: self._xml(node) for tag, node in by_tag(own(paragraph)).items()}
        new = dict(old)
        if number:
            new |= self._carrying_on(paragraph)
        if number < len(cuts):
            new.pop("sectPr", None)
            new.pop("keepNext", None)
            new["rPr"] = self._mark(paragraph, self._insertion(cuts[number]))
            new = {tag: self._renumbered(xml) for tag, xml in new.items() if xml}
        elif self.tracked and paragraph in self.joined:
            new["rPr"] = self._mark(paragraph, self._revision("del"))
        was, now = ([v for k, v in props.items() if k not in OF_THE_MARK] for props in (old, new))
        if self.tracked and was != now and "pPrChange" not in new:
            new["pPrChange"] = self._revision("pPrChange", self._element("pPr", "".join(was)))
        if new == old:
            return self._xml(own(paragraph))
        order = sorted(new, key=lambda tag: PROPERTY_ORDER.get(tag, PROPERTY_ORDER["rPr"] - 1))
        return self._element("pPr", "".join(new[tag] for tag in order))

    def _carrying_on(self, paragraph: Node) -> dict[str, str]:
        """What differs after the first part: no new page, and no second number."""
        properties = {}
        new_page = self.styles.setting(paragraph, "pageBreakBefore")
        if new_page and value(new_page) not in ("0", "false", "off"):
            properties["pageBreakBefore"] = self._element("pageBreakBefore", val="0")
        if self.styles.item(paragraph):
            no_list = self._element("ilvl", val="0") + self._element("numId", val="0")
            properties["numPr"] = self._element("numPr", no_list)
            margins = self.styles.item_indent(paragraph)
            properties["ind"] = self._element("ind", **margins, firstLine="0")
        return properties

    def _mark(self, paragraph: Node, revision: str) -> str:
        old = by_tag(own(paragraph, "rPr"))
        kept = (node for tag, node in old.items() if tag not in MARK_REVISIONS)
        content = revision + "".join(map(self._xml, kept))
        return content and self._element("rPr", content)

    def _insertion(self, cut: Cut) -> str:
        """A break amid text that someone inserted is theirs, and goes if they reject the text."""
        if self.tracked:
            return self._revision("ins")
        ends = [cut.piece, *(space.piece for space in cut.gap[:1])]
        theirs = [next((n for n in e.node.ancestors(("p",)) if n.tag == "ins"), None) for e in ends]
        if not (theirs[0] and theirs[-1]):
            return ""
        return start_tag(self.source, theirs[0]) + end_tags(self.source, [theirs[0]])

    def _interrupt(self, node: Node, markup: str) -> str:
        """Closes all that is open around a node in its paragraph, and opens it after `markup`."""
        around = node.ancestors(until=("p",))[:-1]
        opening = ""
        for element in reversed(around):
            if element.tag == "t":
                opening += f'<{self.prefix}:t xml:space="preserve">'
            else:
                opening += start_tag(self.source, element) + self._xml(own(element))
        return end_tags(self.source, around) + markup + self._renumbered(opening)

    def _preserve(self, node: Node) -> Iterator[Edit]:
        """Word drops white space at the end of a `w:t` that is not marked to keep it."""
        text = node.parent
        if text and text.tag == "t" and "space" not in text.attributes:
            text.attributes["space"] = "preserve"
            yield Edit(text.inner_start - 1, text.inner_start - 1, ' xml:space="preserve"')

    def _new_run(self, text: str, like: Node | None) -> str:
        content = "".join(
            self._element("tab") * len(list(group)) if is_tab else self._text("".join(group))
            for is_tab, group in groupby(text, key="\t".__eq__)
        )
        run = content and self._run(content, like)
        return self._revision("ins", run) if run and self.tracked else run

    def _run(self, content: str, like: Node | None) -> str:
        """A run in the formatting of the one around `like`."""
        around = like.ancestors(until=("r", "p")) if like else []
        properties = self._xml(own(around[-1])) if around else ""
        return self._element("r", self._renumbered(properties) + content)

    def _text(self, text: str, tag: str = "t") -> str:
        return text and f'<{self.prefix}:{tag} xml:space="preserve">{text}</{self.prefix}:{tag}>'

    def _revision(self, tag: str, content: str = "") -> str:
        return self._element(tag, content, id=str(next(self.ids)), author=AUTHOR, date=self.date)

    def _element(self, tag: str, content: str = "", /, **attributes: str) -> str:
        name = f"{self.prefix}:{tag}"
        pairs = "".join(f' {self.prefix}:{key}="{escape(val)}"' for key, val in attributes.items())
        return f"<{name}{pairs}>{content}</{name}>" if content else f"<{name}{pairs}/>"

    def _renumbered(self, xml: str) -> str:
        return REVISION_ID.sub(lambda match: f"{match[1]}{next(self.ids)}", xml)

    def _xml(self, node: Node | None) -> str:
        return self.source[node.start : node.end] if node else ""


def _leads_in(node: Node) -> bool:
    is_layout = not node.tag and node.parent is not None and node.parent.tag != "t"
    return is_layout or node.tag in LEAD_INS


def _last_run(paragraph: Node) -> Node | None:
    """Something in the last run that is not part of a link or the like."""
    runs = (node for node in reversed(paragraph.children) if node.tag == "r")
    return next(filter(None, (run.find("t") for run in runs)), None)
