import io
import random
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipFile

import pytest
from archives import PICTURE, divide, docx, epub, pack, texts, unpack, xhtml
from standin import StandIn

from alinea.errors import InputError
from alinea.formats import archive
from alinea.formats.reading import read_paragraphs

BOOK = epub("<p>We rowed. It rained.</p>", "<h1>Two</h1><p>We slept.</p>", picture=PICTURE)
LETTER = docx("<w:p><w:r><w:t>We rowed. It rained.</w:t></w:r></w:p>")
both = pytest.mark.parametrize(("data", "format"), [(BOOK, "epub"), (LETTER, "docx")], ids=["", ""])


def locking(member):
    listing = f'<encryption><CipherData><CipherReference URI="{member}"/></CipherData></encryption>'
    return pack(unpack(BOOK) | {"META-INF/encryption.xml": listing})


def test_changes_only_the_chapters_that_get_breaks():
    result = divide(BOOK, "epub")
    changed = {"book/text/é 0.xhtml": xhtml("<p>We rowed.</p>\n<p>It rained.</p>").encode()}
    assert list(unpack(result).items()) == list((unpack(BOOK) | changed).items())
    assert result[30:58] == b"mimetypeapplication/epub+zip"
    assert ZipFile(io.BytesIO(result)).infolist()[0].compress_type == ZIP_STORED


@both
def test_a_second_run_changes_no_byte(data, format):
    result = divide(data, format)
    assert result != data
    assert divide(result, format) == result


def test_a_book_is_training_data_in_the_order_of_its_spine(tmp_path):
    (tmp_path / "book.epub").write_bytes(BOOK)
    assert read_paragraphs(tmp_path / "book.epub") == [["We rowed. It rained.", "We slept."]]


@pytest.mark.parametrize("reflow", [False, True])
def test_words_survive_any_breaks(reflow):
    for seed in range(20):
        rng = random.Random(seed)
        choices = ["tide.", "The", "<i>old boat</i>", "café", "&amp;", "end.</p><p>So"]
        book = epub(*(f"<p>{' '.join(rng.choices(choices, k=40))}</p>" for _ in range(3)))
        result = divide(book, "epub", StandIn(seed), reflow=reflow)
        assert " ".join(texts(result, "epub")).split() == " ".join(texts(book, "epub")).split()


def test_refuses_drm_but_not_scrambled_fonts():
    assert texts(locking("book/font.otf"), "epub") == texts(BOOK, "epub")
    unlisted = pack(unpack(BOOK) | {"book/text/é 1.xhtml": PICTURE})
    for book in locking("book/text/é%201.xhtml"), unlisted:
        with pytest.raises(InputError, match="DRM"):
            texts(book, "epub")


def test_names_a_missing_chapter():
    members = unpack(BOOK)
    del members["book/text/é 1.xhtml"]
    with pytest.raises(InputError, match="lacks 'book/text/é 1"):
        texts(pack(members), "epub")


@both
def test_refuses_what_is_no_whole_archive_of_its_kind(data, format):
    flags = data.index(b"PK\x01\x02") + 8
    bzipped = io.BytesIO()
    with ZipFile(bzipped, "w", ZIP_BZIP2) as other:
        other.writestr("a", "b")
    for bad, cause in [
        (b"", "it is not a"),
        (data[:-30], "cut off"),
        (data[:flags] + b"\x01" + data[flags + 1 :], "encrypted"),
        (pack({"notes.txt": "Go."}), "it lacks"),
        (bzipped.getvalue(), "deflate"),
    ]:
        with pytest.raises(InputError, match=cause):
            texts(bad, format)


@both
def test_any_damage_is_refused_or_harmless(data, format):
    rng = random.Random(0)
    for _ in range(400):
        damaged = bytearray(data)
        damaged[rng.randrange(len(data))] = rng.randrange(256)
        try:
            result = divide(bytes(damaged), format)
        except InputError:
            continue
        assert texts(result, format)[:2] == ["We rowed.", "It rained."]


@both
@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_TEXT_BYTES"])
def test_refuses_what_unpacks_too_large(data, format, limit, monkeypatch):
    monkeypatch.setattr(archive, limit, 400)
    with pytest.raises(InputError, match=r"unpacked.*over the limit"):
        texts(data, format)
