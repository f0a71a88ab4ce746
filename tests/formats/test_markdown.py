import json
import random
import re

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from standin import StandIn, convert

from alinea import InputError
from alinea.formats.document import Settings
from alinea.formats.reading import read_document

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
RENDERER.use(footnote_plugin, inline=False, move_to_end=False)
KEPT = [
    "```\nOne. Two.\n\nThree. Four.\n```",
    "    Indented. Code.",
    "| One. Two. | b |\n|---|---|\n| Three. Four. | d |",
    "$$\nx = 1. Y = 2.\n\nz. W.\n$$",
    "<div>\nOne. Two.\n</div>",
    "<!-- One. Two. -->",
    "# One. Two.",
    "One. Two.\n===",
    '[id]: https://example.com "One. Two."',
    "\\begin{align} a. B \\end{align}",
]
WHOLE = [
    "[one. Two](https://example.com 'a. B')",
    "[one. Two][id]",
    "![one. Two](a.png)",
    "*one. Two*",
    "__one. **Two. Three** four__",
    "~~one. Two~~",
    "`one. Two`",
    "$a. B$",
    "\\(a. B\\)",
    '<a href="#">one. Two</a>',
    "[[one. Two]]",
    "{{ one. Two }}",
    "[ one. ](a)",
]
TRAPS = ["-", "+", "*", "1.", "2)", "#", ">", "---", "===", "```", "~~~", "<div>", "[a]:", "|", "_"]
WORDS = [
    "one",
    "Two.",
    "three,",
    "&amp;",
    "&nbsp;",
    "\\*",
    "<br>",
    "猫が来た。",
    "**猫。**",
    "<b>",
] * 3


@pytest.mark.parametrize("kept", KEPT)
@pytest.mark.parametrize("flags", [{}, {"reflow": True}])
def test_only_prose_is_divided(kept, flags):
    out = convert(f"Before. It.\n\n{kept}\n\nAfter. It.\n", "markdown", **flags)
    assert out == f"Before.\n\nIt.\n\n{kept}\n\nAfter.\n\nIt.\n"


@pytest.mark.parametrize("fence", ["---", "+++"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_front_matter_is_kept(fence, line_end):
    front = f"\ufeff{fence}\ntitle: One. Two.\n\nabout: Three. Four.\n\n{fence}\n"
    out = convert(f"{front}A wall. It ends.".replace("\n", line_end), "markdown")
    assert out == f"{front}A wall.\n\nIt ends.".replace("\n", line_end)


@pytest.mark.parametrize("whole", WHOLE)
def test_no_break_falls_inside_inline_markup(whole):
    text = f"Before it {whole} after it\n\n[id]: /a\n"
    out = convert(text, "markdown", divider=StandIn(0, share=1))
    assert whole in out and "Before\n\nit" in out and "after\n\nit" in out


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> One.\n> Two. Three.", "> One.\n>\n> Two.\n>\n> Three."),
        ("- One. Two.\n- Three.", "- One.\n\n  Two.\n- Three."),
        ("10. > One. Two.", "10. > One.\n    >\n    > Two."),
        ("[^1]: One. Two.\n[^2]: Three.", "[^1]: One.\n\n    Two.\n[^2]: Three."),
        ("[^long]: One.\n\n    Two. Three.", "[^long]: One.\n\n    Two.\n\n    Three."),
        (">[^long]: One. Two.", ">[^long]: One.\n>\n>     Two."),
        (">- One. Two.", ">- One.\n>\n>   Two."),
        ("*One.* **Two.** [Three.](a) Four.", "*One.*\n\n**Two.**\n\n[Three.](a)\n\nFour."),
        ("It cost $5. Now $6. Fine.", "It cost $5.\n\nNow $6.\n\nFine."),
        ("It was late. 1914. - Or so. # 1.", "It was late. 1914. - Or so. # 1."),
        ("\u3000\n雨だ。**傘だ。**", "\u3000\n雨だ。\n\n**傘だ。**"),
    ],
)
def test_a_break_stays_inside_its_quotation_or_item(text, expected):
    assert convert(text, "markdown") == expected


def test_unwrap_keeps_hard_breaks_and_reflow_joins_neighbours():
    never = StandIn(0, share=0)
    text = "> One\n> two.  \n> Three\\\n> four.\n>\n> Five.\n\n![](a.png)\n\nSix.\n"
    unwrapped = text.replace("One\n> ", "One ")
    assert convert(text, "markdown", divider=never, unwrap=True) == unwrapped
    reflowed = unwrapped.replace("\n>\n> ", " ")
    assert convert(text, "markdown", divider=never, reflow=True) == reflowed


def test_a_footnote_keeps_its_label_in_other_formats():
    out = convert("See.[^a]\n\n[^a]: One. Two.", "markdown", to="text")
    assert out == "See.[^a]\n\n[^a]: One.\n\nTwo.\n"


def test_the_model_sees_no_markup():
    document = read_document(b"> A *big* [cat](a.html) &amp; `dog`.", "markdown", Settings())
    assert [part.block.text for part in document.parts] == ["A big cat & dog."]


def generate(chance):
    blocks = ["[id]: /a"]
    for _ in range(chance.randint(1, 5)):
        first, rest = chance.choice(
            [("", ""), ("> ", "> "), ("- ", "  "), ("1. ", "   "), ("> - ", ">   "), (">", "")]
            + [("[^note]: ", "    "), ("[^1]: - ", "      ")] * chance.randint(0, 1)
        )
        words = chance.choices([*WORDS, *WORDS, *WHOLE, *TRAPS], k=chance.randint(1, 25))
        gaps = chance.choices([" ", "", f"\n{rest}", f"  \n{rest}"], [20, 2, 2, 1], k=len(words))
        blocks.append(first + "".join(map("".join, zip(words, gaps, strict=True))))
        blocks += chance.choices(KEPT, k=chance.randint(0, 1))
    return "\n\n".join(blocks).replace("\n", chance.choice(["\n", "\r\n"]))


def meaning(text):
    """The rendered page, but for where its paragraphs and lines end."""
    return re.sub(r"</?p>|<br />|\s", "", RENDERER.render(text))


@pytest.mark.parametrize("seed", range(4))
def test_breaks_change_nothing_but_the_paragraphs(seed):
    chance = random.Random(seed)
    for _ in range(60):
        text = generate(chance)
        out = convert(text, "markdown", divider=StandIn(seed, share=0.6), unwrap=seed == 0)
        assert re.sub(r"[\s>]", "", out) == re.sub(r"[\s>]", "", text)
        assert meaning(out) == meaning(text), text
        for each in json.loads(convert(text, "markdown", to="json"))["paragraphs"]:
            assert text[each["start"] : each["end"]] == each["text"]


@pytest.mark.parametrize("mark", ["> ", "- "])
def test_nesting_has_a_limit(mark):
    assert convert(mark * 100 + "One. Two.", "markdown").count("\n") == 2
    with pytest.raises(InputError, match="nested more than 100"):
        convert(mark * 5000 + "One. Two.", "markdown")
