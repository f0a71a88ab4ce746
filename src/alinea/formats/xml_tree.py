"""XML to a `markup` tree. Names lose their prefixes."""

from xml.parsers import expat

from alinea.errors import InputError
from alinea.formats.limits import check_nesting
from alinea.formats.markup import Node


def parse_xml(source: str, name: str) -> Node:
    """The root element. `name` is the archive's member, for messages."""
    try:
        return next(node for node in _Builder(source).top.children if node.tag)
    except expat.ExpatError as error:
        raise InputError(f"its {name} is damaged ({error}); save or download it again") from None


class _Builder:
    """Expat tells where each event starts. It ends where the next one starts."""

    def __init__(self, source: str) -> None:
        self.top = self.open = Node("#document", 0, len(source))
        self.source, self.data = source, source.encode()
        self.byte = self.offset = 0
        self.opened: Node | None = None
        self.ended: Node | None = None
        self.cdata: list[str] | None = None
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.DefaultHandler = self._other
        parser.EntityDeclHandler = self._refuse_entity
        parser.Parse(self.data, True)
        if self.ended:
            self.ended.end = len(source)

    def _advance(self) -> int:
        byte = self.parser.CurrentByteIndex
        self.offset += len(self.data[self.byte : byte].decode())
        self.byte = byte
        if self.opened:
            self.opened.inner_start = self.offset
        if self.ended:
            self.ended.end = self.offset
        self.opened = self.ended = None
        return self.offset

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        start = self._advance()
        local = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        element = Node(name.rpartition(":")[2], start, start, local)
        self.open = self.opened = self.open.append(element)
        check_nesting(element.depth)

    def _end(self, _name: str) -> None:
        self.open.inner_end = self._advance()
        self.ended = self.open
        self.open = self.open.parent or self.top

    def _text(self, text: str) -> None:
        start = self._advance()
        if self.cdata is not None:
            self.cdata.append(text)
        else:
            literal = text != "&" and self.source.startswith(text, start)
            self.ended = self.open.append(Node("", start, start, text=text, literal=literal))

    def _other(self, markup: str) -> None:
        start = self._advance()
        if markup == "<![CDATA[":
            self.cdata = []
            self.open.append(Node("", start, start))
        elif markup == "]]>":
            self.ended = self.open.children[-1]
            self.ended.text, self.cdata = "".join(self.cdata or ()), None

    def _refuse_entity(self, *_: object) -> None:
        raise InputError("it declares XML entities, which are never resolved; save it afresh")
