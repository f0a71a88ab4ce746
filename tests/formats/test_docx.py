import random
import re
from xml.etree import ElementTree

import pytest
from archives import WORD, divide, docx, pack, parts, texts, unpack
from standin import StandIn

from alinea.errors import InputError
from alinea.formats.document import Role

W = f"{{{WORD}}}"
BODY = "word/document.xml"
NUMBERED = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
UNNUMBERED = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="0"/></w:numPr>'
RELATED = {
    "numbering": '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="3"/>'
    '<w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/><w:pPr><w:ind w:left="720"'
    ' w:hanging="360"/></w:pPr></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
    "styles": '<w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style>'
    f'<w:style w:styleId="List"><w:name w:val="List Number"/><w:pPr>{NUMBERED}</w:pPr></w:style>'
    '<w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="List"/></w:style>'
    '<w:style w:styleId="Loop"><w:name w:val="Quote"/><w:basedOn w:val="Loop"/></w:style>',
    "footnotes": '<w:footnote w:id="5"><w:p><w:r><w:t>A note. More.</w:t></w:r></w:p></w:footnote>',
}
NOTE = '<w:r><w:footnoteReference w:id="5"/></w:r>'


def run(text, properties=""):
    return f'<w:r>{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    return f"<w:p>{properties and f'<w:pPr>{properties}</w:pPr>'}{content}</w:p>"


def styled(style, text):
    return paragraph(run(text), f'<w:pStyle w:val="{style}"/>')


def field(text):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>REF a. B</w:instrText></w:r>{separate}{run(text)}{end}"


def split(body, **settings):
    data = docx(body, **RELATED)
    before, after = unpack(data), unpack(divide(data, "docx", **settings))
    assert after | {BODY: b""} == before | {BODY: b""}
    return re.search("(?s)<w:body>(.*)</w:body>", after[BODY].decode())[1]


def parse(body):
    return ElementTree.fromstring(unpack(docx(body))[BODY])


def settle(body, *, accept):
    """Each paragraph's text and properties once Alinea's revisions are accepted or rejected."""
    gone = f"{W}{'del' if accept else 'ins'}[@{W}author='Alinea']"
    found, text = [], ""
    for element in parse(body).iter(f"{W}p"):
        dropped = set(element.findall(f".//{gone}//*"))
        for node in element.findall(f".//{W}r/*"):
            if node not in dropped:
                text += {f"{W}br": "\n", f"{W}tab": "\t"}.get(node.tag, node.text or "")
        if element.find(f"{W}pPr/{W}rPr/{gone}") is None:
            old = [] if accept else element.findall(f"{W}pPr/{W}pPrChange/{W}pPr")
            properties = [node for each in old or element.findall(f"{W}pPr") for node in each]
            own = [node for node in properties if node.tag not in (f"{W}rPr", f"{W}pPrChange")]
            found.append((text, [ElementTree.tostring(node) for node in own]))
            text = ""
    return found


BOLD = "<w:rPr><w:b/></w:rPr>"
LINK = '<w:hyperlink r:id="a">{}</w:hyperlink>'.format
COMMENTED = (
    f'<w:commentRangeStart w:id="1"/>{run("Go. ")}<w:commentRangeEnd w:id="1"/>'
    '<w:r><w:commentReference w:id="1"/></w:r>'
)
BOOKMARKED = f'<w:bookmarkStart w:id="2" w:name="b"/>{run("Stop.")}<w:bookmarkEnd w:id="2"/>'
TAB = "<w:r><w:tab/></w:r>"


@pytest.mark.parametrize(
    ("content", "first", "second"),
    [
        (run("Café &amp;. Stop.", BOLD), run("Café &amp;. ", BOLD), run("Stop.", BOLD)),
        ("<w:r><w:t>Go. Stop.</w:t></w:r>", run("Go. "), run("Stop.")),
        (run("Go. ") + run("Stop.", BOLD), run("Go. "), run("Stop.", BOLD)),
        (LINK(run("Go. Stop.")), LINK(run("Go. ")), LINK(run("Stop."))),
        (run("Go.") + NOTE + run(" Stop."), run("Go.") + NOTE + run(" "), run("Stop.")),
        (COMMENTED + BOOKMARKED, COMMENTED, BOOKMARKED),
        (run("Go. ") + field("Stop. Now."), run("Go. "), field("Stop. Now.")),
        (TAB + run("Go. Stop."), TAB + run("Go. "), TAB + run("Stop.")),
        (run("雨だ。傘がない。"), run("雨だ。"), run("傘がない。")),
    ],
)
def test_divides_runs_and_keeps_what_clings_to_them(content, first, second):
    centred = '<w:jc w:val="center"/>'
    expected = paragraph(first, centred) + paragraph(second, centred)
    assert split(paragraph(content, centred)) == expected


@pytest.mark.parametrize(
    "body",
    [
        styled("Titre2", "Go. Stop."),
        paragraph(f'<w:fldSimple w:instr="TITLE">{run("Go. Stop.")}</w:fldSimple>'),
        paragraph(f"<w:sdt><w:sdtContent>{run('Go. Stop.')}</w:sdtContent></w:sdt>"),
        f"<w:sdt><w:sdtPr><w:text/></w:sdtPr>{paragraph(run('Go. Stop.'))}</w:sdt>",
        paragraph(field("Go. Stop.").replace("Stop.", "On.</w:t></w:r></w:p><w:p><w:r><w:t>A. B")),
        paragraph('<w:del w:id="1"><w:r><w:delText>Go. Stop.</w:delText></w:r></w:del>'),
        paragraph("<w:r><w:t><![CDATA[Go. Stop.]]></w:t></w:r>"),
        "<w:p/>",
    ],
)
def test_leaves_alone(body):
    assert split(body) == body


@pytest.mark.parametrize("numbering", [NUMBERED, '<w:pStyle w:val="Mine"/>'])
def test_an_item_gets_no_second_number_and_keeps_its_indent(numbering):
    style = numbering.replace(NUMBERED, "")
    carrying_on = f'{style}{UNNUMBERED}<w:ind w:left="720" w:firstLine="0"/>'
    expected = paragraph(run("Go. "), numbering) + paragraph(run("Stop."), carrying_on)
    assert split(paragraph(run("Go. Stop."), numbering)) == expected


def test_a_page_break_stays_first_and_a_section_break_last():
    body = paragraph(run("Go. Stop."), "<w:keepNext/><w:pageBreakBefore/><w:sectPr/>")
    first = paragraph(run("Go. "), "<w:pageBreakBefore/>")
    last = paragraph(run("Stop."), '<w:keepNext/><w:pageBreakBefore w:val="0"/><w:sectPr/>')
    keyed = '<w:p w14:paraId="0A">'
    assert split(body.replace("<w:p>", keyed)) == first.replace("<w:p>", keyed) + last


def test_a_break_in_a_tracked_insertion_belongs_to_its_author():
    body = paragraph(f'<w:ins w:id="1" w:author="Editor">{run("Go. Stop.")}</w:ins>')
    result = parse(split(body))
    assert [node.get(f"{W}author") for node in result.iter(f"{W}ins")] == ["Editor"] * 3
    assert len(result.findall(f".//{W}pPr/{W}rPr/{W}ins")) == 1


def test_reads_what_each_part_is():
    box = f"<w:r><w:pict><w:txbxContent>{paragraph(run('Boxed.'))}</w:txbxContent></w:pict></w:r>"
    body = styled("Titre2", "Tides") + styled("List", "Ebb.") + styled("Mine", "Flood.")
    body += styled("Loop", "It turns.") + paragraph(run("So.") + NOTE + box)
    found = parts(docx(body, **RELATED), "docx")
    assert [(part.role, part.label, part.block.text, part.marks) for part in found] == [
        (Role.HEADING, "", "Tides", []),
        (Role.ITEM, "3.", "Ebb.", []),
        (Role.ITEM, "4.", "Flood.", []),
        (Role.QUOTE, "", "It turns.", []),
        (Role.PARAGRAPH, "", "So.", [(3, "[1]")]),
        (Role.PARAGRAPH, "", "Boxed.", []),
        (Role.PARAGRAPH, "", "A note. More.", [(0, "[1] ")]),
    ]


@pytest.mark.parametrize("track_changes", [False, True])
def test_reflow_joins_paragraphs_that_look_alike(track_changes):
    lines = "<w:r><w:t>It rained.</w:t><w:br/><w:t>We turned.</w:t></w:r>"
    body = paragraph(run("We rowed.")) + paragraph(TAB + lines) + styled("Loop", "So it goes.")
    result = split(body, divider=StandIn(0, share=0), reflow=True, track_changes=track_changes)
    joined = [text for text, _ in settle(result, accept=True)]
    assert joined == ["We rowed. It rained. We turned.", "So it goes."]


def test_reads_ruby_and_symbols():
    ruby = f"<w:ruby><w:rt>{run('かさ')}</w:rt><w:rubyBase>{run('傘')}</w:rubyBase></w:ruby>"
    body = paragraph(f'{run("雨だ。")}<w:r>{ruby}<w:sym w:char="2602"/></w:r>{run("だ。")}')
    found = parts(divide(docx(body), "docx"), "docx")
    assert [(part.block.text, part.marks) for part in found] == [
        ("雨だ。", []),
        ("傘☂だ。", [(1, "（かさ）")]),
    ]


def test_reads_other_prefixes_and_utf_16():
    members = unpack(docx(paragraph(run("Café. Stop."))))
    xml = re.sub(r"\bw(?=[:=])", "ns0", members[BODY].decode())
    data = pack(members | {BODY: xml.encode("utf-16")})
    assert texts(divide(data, "docx", track_changes=True), "docx") == ["Café.", "Stop."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "password"),
        (docx("<w:p>"), "word/document.xml is damaged"),
        (docx("<w:sdt>" * 200), "nested more than 100"),
        (pack({BODY: "<workbook/>"}), "no Word document"),
        (pack({BODY: '<!DOCTYPE a [<!ENTITY b "c">]><a><body>&b;</body></a>'}), "entities"),
        (docx(paragraph(run("Go. On.", f"<w:rPr>{'<w:b/>' * 9000}</w:rPr>"))), "too much format"),
    ],
    ids=range(6),
)
def test_refuses(data, cause):
    with pytest.raises(InputError, match=cause):
        divide(data, "docx")


def random_body(rng):
    def key():
        return f'w:id="{rng.randrange(10, 10**8)}" w:author="Editor"'

    def words():
        choices = ["tide. ", "The ", "boat ", "café", " ", "&amp; ", "😀 ", "lay!"]
        return "".join(rng.choices(choices, k=rng.randint(1, 8)))

    makers = [
        lambda: run(words()),
        lambda: run(words(), f"<w:rPr><w:b/><w:rPrChange {key()}><w:rPr/></w:rPrChange></w:rPr>"),
        lambda: f"<w:r>\n  <w:t>{words().strip()}</w:t><w:br/><w:t>so</w:t>\n</w:r>",
        lambda: LINK(run(words()) + run(words(), BOLD)),
        lambda: f"<w:ins {key()}>{run(words())}</w:ins>",
        lambda: f"<w:del {key()}><w:r><w:delText>gone</w:delText></w:r></w:del>",
        lambda: field(words()),
        lambda: rng.choice([NOTE, TAB, "<w:r><w:drawing/></w:r>"]),
    ]
    looks = ["", "", "", NUMBERED, "<w:keepNext/>", f"<w:rPr><w:ins {key()}/></w:rPr>"]
    return "".join(
        paragraph("".join(make() for make in rng.choices(makers, k=6)), look)
        for look in rng.sample(looks, 5)
    )


def letters(body):
    """Each character with its run's boldness, and all that is not text."""
    found = []
    for element in parse(body).iter(f"{W}r"):
        bold = element.find(f"{W}rPr/{W}b") is not None
        for node in element:
            if node.tag == f"{W}t":
                found += [(letter, bold) for letter in node.text or "" if not letter.isspace()]
            elif node.tag not in (f"{W}rPr", f"{W}br", f"{W}tab"):
                found.append((node.tag, node.text))
    return found


def words_of(body):
    text = " ".join(text for text, _ in settle(body, accept=True))
    return re.sub(r"gone|REF a\. B", "", text).split()


@pytest.mark.parametrize("reflow", [False, True])
def test_any_breaks_keep_the_words_and_can_be_accepted_or_rejected(reflow):
    for seed in range(60):
        body = random_body(random.Random(seed))
        plain, tracked = (
            split(body, divider=StandIn(seed), reflow=reflow, track_changes=track)
            for track in (False, True)
        )
        assert letters(plain) == letters(body), seed
        assert words_of(plain) == words_of(body), seed
        assert settle(tracked, accept=False) == settle(body, accept=True), seed
        accepted, direct = ([text for text, _ in settle(b, accept=True)] for b in (tracked, plain))
        assert accepted == direct, seed
        for result in plain, tracked:
            ids = re.findall(r'w:id="(\d+)" w:author', result)
            assert len(ids) == len(set(ids)), seed
