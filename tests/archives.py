"""Small EPUB and DOCX files, and a way to put any document through a stand-in."""

import io
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from standin import StandIn

from alinea.formats.document import Settings
from alinea.formats.reading import read_document

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
PICTURE = bytes(range(256))


def divide(data, format, divider=None, **settings):
    document = read_document(data, format, Settings(**settings))
    return document.rewrite((divider or StandIn()).divide([part.block for part in document.parts]))


def parts(data, format, **settings):
    return read_document(data, format, Settings(**settings)).parts


def texts(data, format, **settings):
    return [part.block.text for part in parts(data, format, **settings)]


def pack(members):
    output = io.BytesIO()
    with ZipFile(output, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content, ZIP_STORED if name == "mimetype" else ZIP_DEFLATED)
    return output.getvalue()


def unpack(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xhtml(body):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE html>\n'
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        f"<head><title>Low Tide</title></head><body>{body}</body></html>\n"
    )


def epub(*chapters, **more):
    """The manifest lists the chapters backwards, so that only the spine gives their order."""
    numbers = range(len(chapters))
    page = 'media-type="application/xhtml+xml"'
    items = "".join(f'<item id="c{n}" href="text/é%20{n}.xhtml" {page}/>' for n in numbers[::-1])
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    contents = (
        '<nav epub:type="toc"><ol><li><a href="text/é%200.xhtml">Go. Now.</a></li></ol></nav>'
    )
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container version="1.0"'
        ' xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile'
        ' full-path="book/package.opf" media-type="application/oebps-package+xml"/>'
        "</rootfiles></container>",
        "book/package.opf": '<package xmlns="http://www.idpf.org/2007/opf" version="3.0"'
        ' unique-identifier="id"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
        '<dc:identifier id="id">tide</dc:identifier><dc:title>Low Tide</dc:title>'
        '<dc:language>en</dc:language><meta property="dcterms:modified">2020-01-01T00:00:00Z</meta>'
        f'</metadata><manifest>{items}<item id="nav" href="nav.xhtml" properties="nav" {page}/>'
        f"</manifest><spine>{spine}</spine></package>",
        "book/nav.xhtml": xhtml(contents),
    }
    return pack(members | {f"book/text/é {n}.xhtml": xhtml(chapters[n]) for n in numbers} | more)


def _relations(**targets):
    links = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{links}</Relationships>'


def docx(body, **related):
    """`related` gives the content of parts such as `styles` and `numbering`."""
    spaces = (
        f'xmlns:w="{WORD}" xmlns:r="{RELATIONS}"'
        ' xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
    )
    contents = {"document": f"<w:body>{body}</w:body>"} | related
    word_type = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = "".join(
        f'<Override PartName="/word/{kind}.xml" ContentType="{word_type}.{name}+xml"/>'
        for kind, name in {"document": "document.main", **{kind: kind for kind in related}}.items()
    )
    members = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels"'
        f' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relations(officeDocument="/word/document.xml"),
        "word/_rels/document.xml.rels": _relations(**{kind: f"{kind}.xml" for kind in related}),
        "word/media/picture.png": PICTURE,
    }
    for kind, content in contents.items():
        members[f"word/{kind}.xml"] = f"<w:{kind} {spaces}>{content}</w:{kind}>"
    return pack(members)
