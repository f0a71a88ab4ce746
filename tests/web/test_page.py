"""The page, in Chromium."""

from pathlib import Path

import pytest
from archives import docx, texts, unpack
from playwright.sync_api import expect
from serving import chromium
from standin import sentences

import alinea

TRICKY = [
    "The 👩‍👩‍👧 family came aboard at 𝟠 o’clock.",
    "Someone had chalked <script>window.ran = true</script> on the <b>hull</b> 🙂🙂.",
    "Nobody asked why &amp; nobody washed it off.",
]
SPEECH = "“Is it deep?” “Deep enough.” “And cold?” “Ask the fish.”"
WALL = " ".join([*TRICKY, SPEECH, *sentences(3, 40), SPEECH])
JAPANESE = "𠮷田さんは夜明け前に舟を出した🙂。「寒いね」「ああ」岸には誰もいなかった。" * 8
SEGMENTER = alinea.Segmenter()
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser, server, request):
    """Fails a test in which the page throws, runs a text's script or turns to another server."""
    context = browser.new_context(
        permissions=["clipboard-read", "clipboard-write"], **getattr(request, "param", {})
    )
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on(
        "request",
        lambda r: server.url in r.url or r.url.startswith("data:") or faults.append(r.url),
    )
    page.goto(server.url)
    yield page
    assert not faults
    assert not page.evaluate("window.ran")
    context.close()


def settle(page):
    page.wait_for_selector("#desk[data-read=all]")
    expect(page.locator("#progress")).to_be_hidden()


def paste(page, text):
    page.fill("#pasted", text)
    page.click("text=Find the paragraphs")
    settle(page)


def upload(page, name, data):
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": data})


def shown(page):
    return [text.strip() for text in page.locator("#text p").all_text_contents()]


def library(text, **options):
    return [paragraph.text for paragraph in SEGMENTER.split(text, **options)]


def download(page):
    with page.expect_download() as started:
        page.click("#download")
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def copy(page):
    page.click("#copy")
    expect(page.locator("#notice")).to_have_text("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def click_on(page, words):
    """On the second letter of some words, as a writer's aim is never exact."""
    page.mouse.click(
        *page.evaluate(
            """(words) => {
          getSelection().empty();
          find(words);
          const { x, y, height } = getSelection().getRangeAt(0).getClientRects()[0];
          getSelection().empty();
          return [x + 12, y + height / 2];
        }""",
            words,
        )
    )


def opens_a_paragraph(page, words):
    return any(text.startswith(words) for text in shown(page))


@pytest.mark.parametrize("text", [WALL, JAPANESE], ids=["en", "ja"])
def test_pasted_text_is_shown_copied_and_saved_as_the_library_divides_it(page, text):
    paste(page, text)
    assert shown(page) == library(text)
    assert page.locator(".mark.suggested:visible").count() == len(library(text)) - 1
    assert page.get_attribute("#text", "lang") == ("ja" if text is JAPANESE else "en")
    assert copy(page) == download(page)[1].decode() == alinea.split_text(text, model=SEGMENTER)


def test_a_long_paste_goes_straight_to_the_desk(page):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", " ".join([WALL] * 20))
    page.press("#pasted", "ControlOrMeta+v")
    expect(page.locator("#text p").first).to_contain_text(TRICKY[0])


def test_wrapped_japanese_shows_no_spaces_and_can_be_clicked(page):
    text = "舟は夜明け前に出た。岸には誰もいなかった。" * 6 + "それから雨になった。"
    paste(page, "\n".join(text[start : start + 23] for start in range(0, len(text), 23)))
    assert "".join(shown(page)) == text
    click_on(page, "それから")
    expect(page.locator("#context")).to_contain_text("Before: それから")


def test_the_slider_needs_no_request(page):
    paste(page, WALL)
    page.context.set_offline(True)
    for stop, length in {"-6": 0.25, "6": 4, "-3": 0.5}.items():
        page.fill("#slider", stop)
        assert shown(page) == library(WALL, length=length)
    assert len(library(WALL, length=0.25)) > len(library(WALL, length=4))


def test_the_mouse_adds_and_removes_a_break_after_emoji(page):
    paste(page, WALL)
    for _ in range(2):
        was_broken = opens_a_paragraph(page, "Nobody asked")
        page.keyboard.press("Escape")
        click_on(page, "Nobody asked")
        page.click(".mark.selected")
        assert opens_a_paragraph(page, "Nobody asked") != was_broken
        assert download(page)[1].decode().split("\n\n") == shown(page)


def test_choices_by_key_survive_the_slider_and_a_reload_and_can_be_undone(page):
    paste(page, WALL)
    press(page, *"[" * 6)
    before = shown(page)
    press(page, "j", "Enter", "Backspace")  # Each answer leads on to the next suggestion.
    assert shown(page) == [before[0], f"{before[1]} {before[2]}", *before[3:]]

    press(page, *"]" * 12)
    longest = shown(page)
    assert longest[0] == before[0]
    assert len(longest) < len(before) - 1
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    settle(page)
    assert shown(page) == longest
    assert not any("desk/read" in url for url in asked)

    press(page, *"[" * 12)
    assert len(shown(page)) == len(before) - 1
    press(page, "Control+z", "Control+z")
    assert shown(page) == before
    expect(page.locator("#undo")).to_be_disabled()
    press(page, "Control+Shift+z")
    page.click("#redo")
    assert len(shown(page)) == len(before) - 1


def test_arrows_reach_any_sentence(page):
    paste(page, WALL)
    press(page, "ArrowRight", "Enter", "Escape", "ArrowRight")
    expect(page.locator("#context")).to_contain_text("Someone had chalked")
    assert shown(page)[0] == TRICKY[0]
    press(page, "Backspace")
    assert shown(page)[0].startswith(f"{TRICKY[0]} {TRICKY[1]}")


def test_a_word_file_is_reviewed_and_comes_back_with_its_formatting(page):
    paragraphs = ["🙂 " + " ".join(sentences(seed, 4)) for seed in range(4)]
    paragraphs[1] = "Morning came late. " + paragraphs[1]
    run = "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>{}</w:t></w:r></w:p>".format
    wall = " ".join([*sentences(9, 90), SPEECH])
    upload(page, "<img src=x>.docx", docx("".join(map(run, [*paragraphs * 8, wall]))))
    settle(page)
    expect(page.locator("#name")).to_have_text("<img src=x>.docx")
    expect(page.get_by_label("Review")).to_be_checked()
    assert shown(page) == [*paragraphs * 8, wall]

    click_on(page, "Morning came")
    page.click("#yes" if page.locator(".selected.suggested").count() else "#no")
    page.locator("#text .suggested.unbroken").last.click()
    page.click("text=Accept")
    result = shown(page)
    assert result[0] == f"{paragraphs[0]}\n{paragraphs[1]}"
    assert " ".join(result[-2:]) == wall

    name, data = download(page)
    assert name.endswith(".docx")
    assert texts(data, "docx") == [text.replace("\n", " ") for text in result]
    body = unpack(data)["word/document.xml"]
    assert body.count(b"<w:r>") == body.count(b"<w:b/>")


def test_a_dropped_file_keeps_its_encoding_and_another_model_keeps_the_choices(page, own_model):
    text = JAPANESE.replace("𠮷", "吉").replace("🙂", "")
    transfer = page.evaluate_handle(
        """(bytes) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([Uint8Array.from(bytes)], "舟.txt"));
          return transfer;
        }""",
        list(text.encode("cp932")),
    )
    page.dispatch_event("#start", "drop", {"dataTransfer": transfer})
    settle(page)
    press(page, "ArrowRight", "Enter")
    with page.expect_request("**/desk/read"):
        page.select_option("#model", own_model.name)
    settle(page)
    assert page.locator("#text .mark.chosen").count() == 1
    name, data = download(page)
    assert (name, data.decode("cp932").split()) == ("舟.txt", shown(page))
    page.reload()
    expect(page.locator("#model")).to_have_value(own_model.name)


def test_a_bad_file_gets_a_message_and_drafts_stay_on_the_shelf(page):
    page.click("text=English")
    settle(page)
    page.click(".home")
    upload(page, "paper.pdf", b"%PDF-1.7")
    expect(page.locator("#notice")).to_contain_text("paper.pdf: it is a PDF")
    expect(page.locator("#shelf a")).to_have_text(["The Tide Tables.txt"])
    page.fill("#pasted", "Half a thought")
    page.reload()
    expect(page.locator("#pasted")).to_have_value("Half a thought")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#shelf >> text=Remove")
    expect(page.locator("#shelf")).to_be_hidden()


def test_the_strip_jumps_through_a_long_text_and_the_place_is_kept(page):
    chapter = " ".join(sentences(5, 120))
    upload(page, "long.txt", f"{chapter} Halfway there, we stopped. {chapter}".encode())
    settle(page)
    assert " ".join(shown(page)).count(chapter) == 2
    halfway = page.locator("#text p", has_text="Halfway there")
    expect(halfway).not_to_be_in_viewport()
    page.click("#strip")
    expect(halfway).to_be_in_viewport()
    press(page, "[", "]")
    expect(halfway).to_be_in_viewport()
    page.reload()
    expect(halfway).to_be_in_viewport()


PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


@pytest.mark.parametrize("page", [PHONE | {"color_scheme": "dark"}], indirect=True)
def test_it_fits_a_phone(page):
    page.tap("text=日本語")
    settle(page)
    count = len(shown(page))
    page.tap("#next")
    page.tap("text=Reject")
    assert len(shown(page)) == count - 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_api_docs_need_no_other_server(page):
    page.click("text=HTTP API")
    expect(page.locator(".opblock-summary-path").first).to_contain_text("split")
