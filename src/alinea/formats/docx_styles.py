"""What a Word paragraph's styles and numbering make of it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from alinea.formats.document import Role
from alinea.formats.limits import MAX_NESTING
from alinea.formats.markup import Node

# Word stores the names of its own styles in English, whatever the language.
HEADING = re.compile(r"heading ([1-9])|(?:sub)?title")
VERBATIM = re.compile(r"\b(?:code|preformatted|macro)\b")
VERSE = re.compile(r"\b(?:verse|poem|poetry)\b")
APPARATUS = re.compile(r"caption|(?:toc|index) .*|table of figures|bibliography")
QUOTE = re.compile(r"\b(?:quote|quotations?|block text)\b")
LIST_LEVELS = 9


def value(node: Node | None, *path: str) -> str | None:
    """The `w:val` of the element at a path."""
    element = node.find(*path) if node and path else node
    return element.attributes.get("val") if element else None


def own(element: Node, *path: str) -> Node | None:
    """A paragraph's or a run's properties, or one of them. They come first, or not at all."""
    first = next((child for child in element.children if child.tag), None)
    if not first or first.tag != f"{element.tag}Pr":
        return None
    return first.find(*path) if path else first


def by_tag(properties: Node | None) -> dict[str, Node]:
    return {node.tag: node for node in (properties.children if properties else ()) if node.tag}


def _by(attribute: str, root: Node | None, tag: str) -> dict[str | None, Node]:
    return {node.attributes.get(attribute): node for node in (root.all(tag) if root else ())}


class Styles:
    def __init__(self, styles: Node | None, numbering: Node | None) -> None:
        self.styles = _by("styleId", styles, "style")
        self.lists = _by("numId", numbering, "num")
        self.list_kinds = _by("abstractNumId", numbering, "abstractNum")
        self.counts: dict[str, list[int]] = {}
        # Each is asked for every paragraph, and has few answers.
        self._inherited = cache(self._inherit)
        self._list_level = cache(self._find_list_level)

    def role(self, paragraph: Node) -> tuple[Role, int, bool]:
        """Its role, its level, and whether it is never divided."""
        names, _ = self._inherited(value(own(paragraph, "pStyle")))
        outline = value(self.setting(paragraph, "outlineLvl")) or ""
        heading = HEADING.fullmatch(names[0]) if names else None
        if heading or (len(outline) == 1 and outline in "012345678"):
            return Role.HEADING, min(int(heading[1] or 1) if heading else int(outline) + 1, 6), True
        for pattern, role in (VERBATIM, Role.VERBATIM), (VERSE, Role.VERSE):
            if any(map(pattern.search, names)):
                return role, 1, True
        fixed = any(map(APPARATUS.fullmatch, names))
        if item := self.item(paragraph):
            return Role.ITEM, item[1] + 1, fixed
        return Role.QUOTE if any(map(QUOTE.search, names)) else Role.PARAGRAPH, 1, fixed

    def setting(self, paragraph: Node, tag: str) -> Node | None:
        return next(self._settings(paragraph, tag), None)

    def item(self, paragraph: Node) -> tuple[str, int] | None:
        """The list that it is an item of, and its level from 0."""
        settings = list(self._settings(paragraph, "numPr"))
        number, level = (
            next(filter(None, (value(setting, tag) for setting in settings)), "0")
            for tag in ("numId", "ilvl")
        )
        return None if number == "0" else (number, int(level) if level in set("12345678") else 0)

    def count(self, paragraph: Node) -> str:
        """The label of the next numbered item, always in digits. A bullet has none."""
        item = self.item(paragraph)
        if not item:
            return ""
        number, level = item
        counts = self.counts.setdefault(number, [0] * LIST_LEVELS)
        counts[level:] = [counts[level] + 1] + [0] * (LIST_LEVELS - level - 1)
        definition = self._list_level(number, level)
        if value(definition, "numFmt") in ("bullet", "none", None):
            return ""
        start = (value(definition, "start") or "")[:9]
        return f"{counts[level] + (int(start) - 1 if start.isdecimal() else 0)}."

    def item_indent(self, paragraph: Node) -> dict[str, str]:
        """The margins of a list item's text, wherever they are set."""
        item = self.item(paragraph)
        level = self._list_level(*item) if item else None
        direct, of_list = own(paragraph, "ind"), level.find("pPr", "ind") if level else None
        of_style = self._inherited(value(own(paragraph, "pStyle")))[1].get("ind")
        # Whichever of the paragraph and its style names the list may overrule the list's indent.
        named_here = own(paragraph, "numPr")
        weakest_first = (of_style, of_list, direct) if named_here else (of_list, of_style, direct)
        margins = {k: v for indent in weakest_first if indent for k, v in indent.attributes.items()}
        return {k: v for k, v in margins.items() if k in ("left", "start", "right", "end")}

    def _settings(self, paragraph: Node, tag: str) -> Iterator[Node]:
        _, inherited = self._inherited(value(own(paragraph, "pStyle")))
        return filter(None, (own(paragraph, tag), inherited.get(tag)))

    def _inherit(self, key: str | None) -> tuple[Sequence[str], dict[str, Node]]:
        """The names of a style and of those it is based on, and the properties that they set."""
        names: list[str] = []
        properties: dict[str, Node] = {}
        while key and key in self.styles and len(names) < MAX_NESTING:
            style = self.styles[key]
            names.append((value(style, "name") or "").lower())
            properties = by_tag(style.find("pPr")) | properties
            key = value(style, "basedOn")
        return names, properties

    def _find_list_level(self, number: str, level: int) -> Node | None:
        instance = self.lists.get(number)
        kind = self.list_kinds.get(value(instance, "abstractNumId"))
        return (_by("ilvl", kind, "lvl") | _by("ilvl", instance, "lvl")).get(str(level))
