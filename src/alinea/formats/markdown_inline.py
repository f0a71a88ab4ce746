"""A Markdown paragraph's visible text, and the places where a break would change its meaning."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from alinea.formats.excerpt import Excerpt

# Templates, wiki links, notes, citations and LaTeX, none of which CommonMark knows.
_EXTENSION = re.compile(
    r"\{[{%][^{}]*[}%]\}|\[[^\[\]]*\](?:\[[^\[\]]*\]|\{[^{}]*\})?"
    r"|\\\((?:[^\\]|\\[^()])*+\\\)|\\\[(?:[^\\]|\\[^\[\]])*+\\\]|==[^=\s][^=]{0,500}=="
)
# What would open another kind of block at the start of a line.
_BLOCK_START = re.compile(
    r"(?=[-+*#](?![^\s#])|[><|:]|[-=*_`~]{3}|(?:[-*_] *){3}|\$\$|\[\^|\[[^\[\]]*\]:"
    r"|(?<![0-9])[0-9]{1,9}[.)](?![!-~]))"
)
# What is a fence, a rule, an underline, a tag or a definition once the rest of its line is gone.
_BLOCK_IF_ALONE = re.compile(
    r"^ *```+[^`]*|^(?:[-=*_|:>]|[^\S\n]|<[^<>\n]*>)*+\s?"
    r"|\A\[[^\[\]]*\]:\s*\S*\s*(?:[\"'(][^\"')]*[\"')]\s*)?",
    re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n *\n")
_BARE_MARKER = re.compile(r"(?:  |\\)\n *(?:[*+]|[0-9]+[.)]) ?\Z")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_SHOWN = ("text", "text_special", "code_inline", "math_inline", "math_inline_double")


def _note_position(state: StateInline, silent: bool) -> bool:
    """A rule that matches nothing. Tokens have no offsets, so it notes where each step begins."""
    if not silent and state.tokens is state.env["tokens"]:
        if state.pending:
            state.pushPending()
        state.env["steps"].append((state.pos, len(state.tokens)))
    return False


def make_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)


_PARSER = make_parser()
_PARSER.inline.ruler.before("text", "position", _note_position)
_PARSER.inline.ruler2.disable("fragments_join")


def read_inline(text: str, offset: int, excerpt: Excerpt, references: dict[str, Any]) -> set[int]:
    """Fills `excerpt` from `text`, which stands at `offset`. Returns the soft line breaks."""
    soft: set[int] = set()
    opened: list[int] = []
    tags: dict[str, list[int]] = {}
    for start, end, tokens in _steps(text, references):
        at = offset + start
        for token in tokens:
            shown = _shown(token)
            if token.type == "softbreak" and not _is_hard_break(text, start):
                soft.add(at)
            elif token.nesting > 0:
                opened.append(offset + start)
            elif token.nesting < 0:
                excerpt.guard(opened.pop(), offset + end)
            elif token.type == "hardbreak":
                excerpt.guard(at, offset + end + 1)
            elif token.type not in ("text", "softbreak"):
                excerpt.guard(_tag_opened(token, offset + start, tags), offset + end)
            # An entity stands for fewer characters than it has, and a code span for as many.
            excerpt.show(at, shown)
            at += len(shown)
    _guard_structure(text, offset, excerpt)
    return soft


def _steps(text: str, references: dict[str, Any]) -> Iterator[tuple[int, int, list[Token]]]:
    tokens: list[Token] = []
    steps: list[tuple[int, int]] = []
    _PARSER.inline.parse(text, _PARSER, {**references, "tokens": tokens, "steps": steps}, tokens)
    for (start, first), (end, last) in pairwise([*steps, (len(text), len(tokens))]):
        yield start, end, tokens[first:last]


def _shown(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak") or token.content.startswith(
        ("<br>", "<br/", "<br ")
    ):
        return "\n" if token.type != "code_inline" else token.content
    return token.content if token.type in _SHOWN else ""


def _is_hard_break(text: str, line_end: int) -> bool:
    """Two spaces end a line on purpose, unless the paragraph ended there too."""
    if _BARE_MARKER.search(text, max(line_end - 40, 0), line_end):
        return True  # Joined to the next line, it would open a list.
    return text.endswith("  ", 0, line_end) and not _BLANK_LINE.match(text, line_end)


def _tag_opened(token: Token, start: int, tags: dict[str, list[int]]) -> int:
    """Where the element that this token closes was opened, or else `start`."""
    if token.type == "html_inline" and (tag := _TAG.match(token.content)):
        starts = tags.setdefault(tag[2].lower(), [])
        if tag[1] and starts:
            return starts.pop()
        if not tag[1]:
            starts.append(start)
    return start


def _guard_structure(text: str, offset: int, excerpt: Excerpt) -> None:
    for match in _EXTENSION.finditer(text):
        excerpt.guard(offset + match.start(), offset + match.end())
    for match in _BLOCK_IF_ALONE.finditer(text):
        if match.group().strip():
            excerpt.guard(offset + match.start(), offset + match.end() + 1)
    for match in _BLOCK_START.finditer(text):
        excerpt.bar(offset + match.start())
