"""Word documents: finds the prose in the body, and leaves every other part as it is."""

import re

from alinea.errors import InputError
from alinea.formats.archive import Archive, decode_xml, resolve
from alinea.formats.document import Breaks, Document, Role, Settings
from alinea.formats.docx_breaks import MARK_REVISIONS, Writer
from alinea.formats.docx_styles import Styles, by_tag, own
from alinea.formats.flow import Flow, Piece, deal
from alinea.formats.markup import Node, splice
from alinea.formats.xml_tree import parse_xml

CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
REPEATABLE = {"r", "hyperlink", "ins", "moveTo", "bdo", "dir"}
"""What can be closed and opened again. Anything else that holds text is never divided."""
UNSEEN = {"pPr", "rPr", "sdtPr", "del", "moveFrom", "Fallback", "rt"}
PICTURES = {"drawing", "pict", "object"}
ONE_PARAGRAPH_CONTROLS = ("text", "dataBinding", "comboBox", "dropDownList", "date")
SYMBOLS = {"sym", "symEx"}
SYMBOL_CODE = re.compile(r"(?!D[89A-F]..$)1?[0-9A-F]{4}", re.IGNORECASE)
"""A code point that is no surrogate."""
NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
LINE_FEEDS = str.maketrans("\r\n", "  ")


def read(data: bytes, settings: Settings) -> Document:
    archive = Archive(data, "a Word document")
    name = _related(archive, "").get("officeDocument", "word/document.xml")
    source = decode_xml(archive.markup(name))
    root = parse_xml(source.text, name)
    if not root.find("body"):
        raise InputError("it is an Office file, but no Word document; save it as .docx in Word")
    related = {
        kind: archive.xml(member)
        for kind, member in _related(archive, name).items()
        if kind in ("styles", "numbering", "footnotes", "endnotes") and member in archive.members
    }
    styles = Styles(related.get("styles"), related.get("numbering"))
    reader = _Reader(source.text, styles, settings.reflow)
    for paragraph in root.all("p"):
        reader.read_paragraph(paragraph)
    for kind in NOTES.values():
        for note in related[f"{kind}s"].all(kind) if f"{kind}s" in related else ():
            reader.read_note(note)
    parts = [part for flow in reader.flows for part in flow.read(reflow=settings.reflow)]

    def rewrite(breaks: Breaks) -> bytes:
        writer = Writer(source.text, root, styles, settings.track_changes)
        edits = [edit for _, todo in deal(reader.flows, breaks) for edit in writer.write(todo)]
        return archive.replace({name: source.encode(splice(source.text, edits))} if edits else {})

    return Document(parts, rewrite)


def _related(archive: Archive, name: str) -> dict[str, str]:
    """The members that a member, or with no name the archive, refers to, by their kind."""
    listing = resolve(name, f"_rels/{name.rpartition('/')[2]}.rels")
    links = archive.xml(listing).all("Relationship") if listing in archive.members else ()
    return {
        link.get("Type", "").rpartition("/")[2]: resolve(name, link.get("Target", ""))
        for link in (node.attributes for node in links)
    }


class _Reader:
    def __init__(self, source: str, styles: Styles, reflow: bool) -> None:
        self.source, self.styles, self.reflow = source, styles, reflow
        self.flows: list[Flow] = []
        self.fields: list[Node] = []
        """The starts of the open fields. One may run through many paragraphs."""
        self.notes: dict[tuple[str, str | None], str] = {}
        self.boxes: list[Node] = []
        self.joinable: tuple[Node, str] | None = None

    def read_paragraph(self, paragraph: Node, *, fixed: bool = False) -> None:
        role, level, fixed_style = self.styles.role(paragraph)
        fixed = fixed or fixed_style or self._in_plain_control(paragraph)
        running = not fixed and role is not Role.ITEM
        look = self._look(paragraph) if running else None
        before = paragraph.neighbour()
        alike = look is not None and self.joinable == (before, look) and not self.fields
        if before and alike and self.reflow:
            properties = own(paragraph)
            start = properties.end if properties else paragraph.inner_start
            self.flows[-1].add_edge(before, paragraph, start)
        else:
            adjoins = alike and self.flows[-1].last != "\n"
            self.flows.append(Flow(role, level, self.styles.count(paragraph), fixed, adjoins))
        self._read_content(paragraph, paragraph, None)
        self.joinable = None if look is None else (paragraph, look)
        boxes, self.boxes = self.boxes, []
        for boxed in boxes:
            self.read_paragraph(boxed, fixed=True)

    def read_note(self, note: Node) -> None:
        """Notes follow the body, so that other formats get their text too."""
        mark = self.notes.get((note.tag, note.attributes.get("id")))
        for index, paragraph in enumerate(note.all("p") if mark else ()):
            first = len(self.flows)
            self.read_paragraph(paragraph, fixed=True)
            if index == 0:
                self.flows[first].marks.insert(0, (0, f"{mark} "))

    def _read_content(self, element: Node, paragraph: Node, guard: Node | None) -> None:
        flow = self.flows[-1]
        for node in element.children:
            tag, held_by = node.tag, self.fields[0] if self.fields else guard
            if tag == "t":
                for text in node.children:
                    flow.add(Piece(text, text.text.translate(LINE_FEEDS), paragraph, held_by))
            elif tag in CHARACTERS:
                ends_page = node.attributes.get("type") in ("page", "column")
                flow.add(Piece(node, CHARACTERS[tag], paragraph, node if ends_page else held_by))
            elif tag == "fldChar":
                self._follow_field(node, guard)
            elif tag in NOTES:
                key = NOTES[tag], node.attributes.get("id")
                flow.add_mark(self.notes.setdefault(key, f"[{len(self.notes) + 1}]"))
            elif tag == "ruby":
                self._read_content(node, paragraph, guard or node)
                reading = (text.content() for rt in node.all("rt") for text in rt.all("t"))
                flow.add_ruby("".join(reading))
            elif tag in SYMBOLS and SYMBOL_CODE.fullmatch(code := node.attributes.get("char", "")):
                flow.add(Piece(node, chr(int(code, 16)), paragraph, held_by or node))
            elif tag in PICTURES:
                flow.add(Piece(node, "", paragraph, held_by))
                self.boxes += (p for box in node.all("txbxContent") for p in box.all("p"))
            elif node.children and tag not in UNSEEN:
                self._read_content(node, paragraph, guard or (None if tag in REPEATABLE else node))

    def _follow_field(self, character: Node, guard: Node | None) -> None:
        kind = character.attributes.get("fldCharType")
        if kind == "begin":
            self.fields.append(guard or character)
        elif kind == "end" and self.fields:
            self.fields.pop()

    def _in_plain_control(self, paragraph: Node) -> bool:
        controls = [node for node in paragraph.ancestors() if node.tag == "sdt"]
        return any(c.find("sdtPr", kind) for c in controls for kind in ONE_PARAGRAPH_CONTROLS)

    def _look(self, paragraph: Node) -> str | None:
        """Paragraphs that look the same may be joined. None where its ends matter."""
        tags = {node.tag for node in paragraph.walk()}
        if "t" not in tags or tags & {"sectPr", "pPrChange", "pageBreakBefore", *PICTURES}:
            return None
        if any(own(paragraph, "rPr", tag) for tag in MARK_REVISIONS):
            return None
        formatting = (node for tag, node in by_tag(own(paragraph)).items() if tag != "rPr")
        return "".join(self.source[node.start : node.end] for node in formatting)
