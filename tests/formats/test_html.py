import random
import re
from xml.etree import ElementTree

import pytest
from archives import divide, parts, texts, xhtml
from standin import StandIn

from alinea.blocks import Kind
from alinea.errors import InputError
from alinea.formats.document import Role, Settings
from alinea.formats.reading import read_document
from alinea.formats.writers import write_text

WORDS = ["tide.", "The", "boat", "café", "lay", "there!", "&amp;", "&#8212;", "&lt;b&gt;", "😀"]
SPACES = [" ", " ", " ", "\n  ", "\r\n", "&#160; "]
ATOMS = ["<br/>", "<br/><br></br>", "<!-- a. B -->", '<img alt="a > b"/>', "<sup>2</sup>", "<a/>"]


def split(page, **settings):
    return divide(page.encode(), "html", **settings).decode()


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "<P ID=a Class='x id=y'>Go <I id=\"k\">on. Stop</I> now.</P>",
            "<P ID=a Class='x id=y'>Go <I id=\"k\">on.</I></P>\n"
            "<P Class='x id=y'><I>Stop</I> now.</P>",
        ),
        ("<p><i>Go.</i> <b>Stop.</b></p>", "<p><i>Go.</i></p>\n<p><b>Stop.</b></p>"),
        ("<p>Go.<i> Stop.</i></p>", "<p>Go.</p>\n<p><i>Stop.</i></p>"),
        ("<p>Go.&nbsp; &ldquo;Stop.</p>", "<p>Go.</p>\n<p>&ldquo;Stop.</p>"),
        ("<p>Go. <a id=s></a>Stop.</p>", "<p>Go.</p>\n<p><a id=s></a>Stop.</p>"),
        ("<p>Go.<sup>[1]</sup> Stop.</p>", "<p>Go.<sup>[1]</sup></p>\n<p>Stop.</p>"),
        ('<p>Go.<a href="#n">1</a> Stop.</p>', '<p>Go.<a href="#n">1</a></p>\n<p>Stop.</p>'),
        ("<p>Go. <q>Stop. Now.</q></p>", "<p>Go.</p>\n<p><q>Stop. Now.</q></p>"),
        ("\r\n\t<p>Go. Stop.</p>", "\r\n\t<p>Go.</p>\r\n\t<p>Stop.</p>"),
        ("<p>Go. Stop.<p><b>Sit. Up.", "<p>Go.</p>\n<p>Stop.<p><b>Sit.</b></p>\n<p><b>Up."),
        ("<b><p>Go.</b> On. Up.</p>", "<b><p>Go.</b></p>\n<p>On.</p>\n<p>Up.</p>"),
        ("<!doctype html>Go. Stop.", "<!doctype html><p>Go.</p>\n<p>Stop.</p>"),
        ("<div id=a>Go. Stop.</div>", "<div id=a><p>Go.</p>\n<p>Stop.</p></div>"),
        ("<ol><li>Go. Stop.<li>Sit.</ol>", "<ol><li><p>Go.</p>\n<p>Stop.</p><li>Sit.</ol>"),
        ("<table><td>Go. On.<td>Up.</table>", "<table><td><p>Go.</p>\n<p>On.</p><td>Up.</table>"),
        ("<div>Go. On.<BR><BR>Up.</div>", "<div>Go.<BR><BR>\nOn.<BR><BR>Up.</div>"),
        ("A.<br>B.<br>C.<br>Go. On.", "A.<br>B.<br>C.<br>Go.<br>\nOn."),
        ("<div><font>Go. Stop.</div>", "<div><font>Go.<br/><br/>\nStop.</div>"),
        ("Leave. Sit <b>down.<p>Up.", "Leave.<br/><br/>\nSit <b>down.<p>Up."),
        ("<p>Go. <img>top.</p>", "<p>Go.</p>\n<p><img>top.</p>"),
        ("<p><x-y>Go. Stop.</x-y></p>", "<p><x-y>Go.<br/><br/>\nStop.</x-y></p>"),
        (
            "<p>　雨だ。<ruby>傘<rp>(<rt>かさ。<rp>)</ruby>がない。</p>",
            "<p>　雨だ。</p>\n<p>　<ruby>傘<rp>(<rt>かさ。<rp>)</ruby>がない。</p>",
        ),
    ],
)
def test_spells_a_break_to_suit_its_place(page, expected):
    assert split(page) == expected
    assert split(expected) == expected


@pytest.mark.parametrize(
    "page",
    [
        "",
        "<title>Go. Stop.</title><h1>Go. Stop.</h1><pre>Go. Stop.</pre><nav>Go. Stop.</nav>",
        "<script>a = '<p>Go. Stop.</p>'</script><style>/* Go. Stop. */</style>",
        "<textarea><p>Go. Stop.</textarea><svg><text>Go. Stop.</text></svg>",
        '<p title="Go. Stop."><code>Go. Stop.</code><!-- Go. Stop. --></p>',
        '<div class="poem"><p>Go. Stop.</p></div><div class="pg-boilerplate">Go. Stop.</div>',
        "<p><![CDATA[Go. Stop.]]></p><![odd]><p>&#" + "9" * 5000 + ";",
        "<p>Go. On.</p><p>*** START OF THE PROJECT GUTENBERG EBOOK TIDES ***</p><p>Go.</p>"
        "<p>*** END OF THE PROJECT GUTENBERG EBOOK TIDES ***</p><div>Go. On.</div>",
        '<p>雨だ<span class="notes">［＃「雨。傘」に傍点］</span></p>',
        "<p>Go.</p><!-- Cut off. Here",
    ],
)
def test_leaves_all_but_prose_alone(page):
    assert split(page) == page


def test_reads_what_each_part_is():
    page = (
        b"<h2>Tides</h2><ol start=4><li>Ebb it is.<ul><li>Slack now.</ul><li><p>Flood it is.</ol>"
        b"<blockquote><p>It\n   turns.<sup>7</sup></blockquote><pre>  a\n\tb &lt;</pre>"
    )
    found = parts(page, "html")
    assert [(part.role, part.level, part.label, part.block.text) for part in found] == [
        (Role.HEADING, 2, "", "Tides"),
        (Role.ITEM, 1, "4.", "Ebb it is."),
        (Role.ITEM, 2, "", "Slack now."),
        (Role.ITEM, 1, "5.", "Flood it is."),
        (Role.QUOTE, 1, "", "It turns."),
        (Role.VERBATIM, 1, "", "  a\n\tb <"),
    ]
    assert found[4].marks == [(9, "7")]


def test_other_formats_get_note_numbers_and_ruby():
    page = "<p>Go.<sup>1</sup> On.<sup>2</sup></p><p><ruby>傘<rt>かさ</rt></ruby>だ。</p>"
    document = read_document(page.encode(), "html", Settings())
    breaks = StandIn().divide([part.block for part in document.parts])
    assert write_text(document, breaks, Settings()) == "Go.1\n\nOn.2\n\n傘（かさ）だ。\n"


def test_a_br_in_mid_sentence_is_a_wrap():
    page = b"<div>The boat lay on the mud and<br>waited for the tide to come<br>back in.</div>"
    assert len(parts(page, "html")) == 1


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("", "utf-8", "Café shut."),
        ("", "utf-8", "café,café [&/];caféThe café."),
        ("", "cp1252", "Café shut."),
        ("utf-8", "utf-16", "Café shut."),
        ("iso-8859-1", "cp1252", "The “café” shut."),
        ("iso-8859-1", "utf-8", "Voilà, the café shut."),
        ("windows-1251", "cp1251", "Лодка лежала на берегу."),
        ("windows-1251", "utf-8", "Лодка лежала на берегу."),
        ("Shift_JIS", "cp932", "①舟は岸にあった。"),
        ("EUC-JP", "euc_jp", "舟は岸にあった。"),
    ],
)
def test_keeps_the_encoding(declared, encoding, text):
    head = f'<meta charset="{declared}">' if declared else ""
    page = f"{head}<p>{text} It rained.</p>".encode(encoding)
    assert texts(page, "html") == [f"{text} It rained."]
    assert divide(page, "html") == f"{head}<p>{text}</p>\n<p>It rained.</p>".encode(encoding)


def test_entities_of_a_dtd_are_not_resolved(tmp_path):
    (tmp_path / "other").write_text("unwanted")
    dtd = f'<!DOCTYPE html [<!ENTITY a SYSTEM "{tmp_path}/other"><!ENTITY b "&a;&a;">]>'
    assert texts(f"{dtd}<p>Go &a; on &b;.</p>".encode(), "html") == ["Go &a; on &b;."]


def test_reflow_joins_paragraphs_that_look_alike():
    page = (
        "<p id=a>We rowed.</p>\n<p>It <i>rained.</i></p>\n<p>We\nturned.<br>It cleared.</p>"
        "<p>* * *</p><p>Night fell.</p><p id=b>We slept.</p><p class=note>So it goes.</p>"
    )
    assert split(page, divider=StandIn(0, share=0), reflow=True) == (
        "<p id=a>We rowed. It <i>rained.</i> We\nturned. It cleared.</p>"
        "<p>* * *</p><p>Night fell.</p><p id=b>We slept.</p><p class=note>So it goes.</p>"
    )
    assert parts(page.encode(), "html", reflow=True)[0].block.kind is Kind.WALL


def test_reflow_keeps_an_old_break_that_is_chosen_again():
    page = "<div>We rowed.</div>\n\n<div>It rained.</div>"
    assert split(page, reflow=True) == page


def test_reflow_puts_no_space_into_japanese():
    page = "<p>雨だ。</p>\n<p>　傘がない。<br>\n帰る。</p>"
    assert split(page, divider=StandIn(0, share=0), reflow=True) == "<p>雨だ。傘がない。帰る。</p>"


def test_refuses_deep_nesting_but_not_tags_left_open():
    with pytest.raises(InputError, match="nested more than 512"):
        split("<div>" * 100_000)
    assert len(parts(b"<b><p><font>Go on.</b></p>" * 2000, "html")) == 2000
    assert split("<p>" + "<i>" * 510 + "Go. On.").count("<p>") == 2


def test_heavy_markup_is_not_repeated():
    page = f'<p style="{"a" * 100_000}">{"Go on. " * 1000}</p>'
    assert len(split(page)) < 2 * len(page)


def inline(rng, depth=0):
    pieces = []
    for _ in range(rng.randint(1, 9)):
        roll, tag = rng.random(), rng.choice(["i", "b", "span", "a", "code", "x-y"])
        if roll < 0.2 and depth < 3:
            pieces.append(f'<{tag} id="i{rng.getrandbits(60)}">{inline(rng, depth + 1)}</{tag}>')
        else:
            pieces.append(rng.choice(ATOMS if roll < 0.3 else WORDS))
        pieces.append(rng.choice([*SPACES, ""]))
    return "".join(pieces)


def blocks(rng, depth=0):
    pieces = []
    for _ in range(rng.randint(1, 5)):
        tag = rng.choice(["p", "p", "p", "div", "blockquote", "h2"])
        nests = depth < 2 and tag in ("div", "blockquote") and rng.random() < 0.5
        content = inline(rng) + (blocks(rng, depth + 1) + inline(rng) if nests else "")
        key = f' id="b{rng.getrandbits(60)}"' if rng.random() < 0.3 else ""
        pieces.append(f"<{tag}{key}>{content}</{tag}>")
    return "\n".join(pieces)


def letters(element, around=()):
    """Each character with the inline elements around it, and None where words part."""
    tag = element.tag.partition("}")[2]
    parts_words = tag in ("p", "div", "blockquote", "h2", "br")
    around = around if parts_words else (*around, tag)

    def spell(text):
        return [None if letter.isspace() else (letter, around) for letter in text or ""]

    found = spell(element.text) + [("picture", around)] * (tag == "img")
    for child in element:
        found += letters(child, around) + spell(child.tail)
    return [None, *found, None] if parts_words else found


def words(page):
    found = letters(ElementTree.fromstring(page))
    return [now for before, now in zip([None, *found], found, strict=False) if now or before]


@pytest.mark.parametrize("reflow", [False, True])
def test_words_styles_and_ids_survive_any_breaks(reflow):
    for seed in range(200):
        page = xhtml(blocks(random.Random(seed)))
        result = split(page, divider=StandIn(seed), reflow=reflow)
        assert words(result) == words(page), seed
        assert re.findall(r'id="\w+"', result) == re.findall(r'id="\w+"', page), seed
        assert not ElementTree.fromstring(result).findall(".//{*}p//{*}p"), seed


@pytest.mark.parametrize("reflow", [False, True])
def test_words_survive_tag_soup(reflow):
    for seed in range(200):
        rng = random.Random(seed)
        tokens = re.split(r"(</?\w[^<>]*>)", blocks(rng).replace('<img alt="a > b"/>', "<td>"))
        page = "".join(t for t in tokens if not t.startswith("<") or rng.random() < 0.8).encode()
        result = divide(page, "html", StandIn(seed), reflow=reflow)
        before, after = (re.sub(rb"<[^>]*>|&#160;|\s", b"", html) for html in (page, result))
        assert after == before, seed
