"""A tree that knows where it stands in its source, so that a change touches nothing else."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

TAG_NAME = re.compile(r"<([^\s/>]+)")
ATTRIBUTE = re.compile(r"""\s*+([^\s/>=]++)(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*))?""")
MAX_REPEATED = 10_000
"""Characters of markup that one break may copy. Without a bound, output could be quadratic."""


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """An element or, where `tag` is empty, text."""

    tag: str
    start: int
    end: int
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""
    literal: bool = False
    """Whether `text` is the source letter for letter, unlike that of `&amp;`."""
    inner_start: int = 0
    inner_end: int = 0
    parent: "Node | None" = None
    previous: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    depth: int = 0

    def append(self, child: "Node") -> "Node":
        child.parent, child.depth = self, self.depth + 1
        child.previous = self.children[-1] if self.children else None
        self.children.append(child)
        return child

    def find(self, *path: str) -> "Node | None":
        """The first child with the first tag, then its first child with the next, and so on."""
        child = next((child for child in self.children if child.tag == path[0]), None)
        return child.find(*path[1:]) if child and path[1:] else child

    def walk(self, skip: Container[str] = ()) -> Iterator["Node"]:
        """This node and all below it in order, but for what lies inside the tags to skip."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.tag not in skip:
                pending += reversed(node.children)

    def all(self, tag: str) -> Iterator["Node"]:
        """The outermost elements with this tag."""
        return (node for node in self.walk(skip=(tag,)) if node.tag == tag)

    def content(self, skip: Container[str] = ()) -> str:
        return "".join(node.text for node in self.walk(skip))

    def ancestors(self, until: Container[str] = ()) -> list["Node"]:
        """From the parent outwards, up to and with the first that has one of these tags."""
        found = []
        node = self.parent
        while node:
            found.append(node)
            node = None if node.tag in until else node.parent
        return found

    def neighbour(self) -> "Node | None":
        """The sibling before it, white space aside."""
        node = self.previous
        while node and not node.tag and not node.text.strip():
            node = node.previous
        return node

    def position(self, offset: int) -> int:
        """Where the character at this offset into `text` stands in the source."""
        return self.start + offset if self.literal or not offset else self.end


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def splice(source: str, edits: Iterable[Edit]) -> str:
    """Applies edits that do not overlap. Insertions at one place keep their order."""
    pieces: list[str] = []
    position = 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        pieces += source[position:start], text
        position = end
    return "".join(pieces) + source[position:]


def start_tag(source: str, element: Node, without: Container[str] = ()) -> str:
    """An element's start tag as it is written, less some attributes, named in lower case."""
    return ATTRIBUTE.sub(
        lambda match: "" if match[1].lower().rpartition(":")[2] in without else match[0],
        source[element.start : element.inner_start],
    )


def end_tags(source: str, elements: Iterable[Node]) -> str:
    names = (TAG_NAME.match(source, element.start) for element in elements)
    return "".join(f"</{name[1]}>" for name in names if name)


def lift(node: Node, container: Node, leads_in: Callable[[Node], bool]) -> Node:
    """The outermost node that begins with `node`: a cut before it leaves no empty element."""
    while True:
        if node.previous and leads_in(node.previous):
            node = node.previous
        elif not node.previous and node.parent and node.parent is not container:
            node = node.parent
        else:
            return node
