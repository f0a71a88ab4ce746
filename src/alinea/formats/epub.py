"""EPUB 2 and 3: the chapters of the spine are read as pages, and all else is copied."""

from itertools import islice

from alinea.errors import InputError
from alinea.formats.archive import Archive, decode_xml, resolve
from alinea.formats.document import Breaks, Document, Settings
from alinea.formats.html import read_page
from alinea.formats.markup import Node
from alinea.formats.places import Place

PAGE_TYPES = ("application/xhtml+xml", "text/html")
ENCRYPTION = "META-INF/encryption.xml"


def read(data: bytes, settings: Settings) -> Document:
    archive = Archive(data, "an EPUB book")
    rootfile = archive.xml("META-INF/container.xml").find("rootfiles", "rootfile")
    package_name = resolve("", rootfile.attributes.get("full-path", "") if rootfile else "")
    package = archive.xml(package_name)
    sources = {name: archive.markup(name) for name in _chapters(package, package_name)}
    _refuse_drm(archive, sources)
    pages = {
        name: read_page(decode_xml(source, settings.encoding), settings)
        for name, source in sources.items()
    }

    def rewrite(breaks: Breaks) -> bytes:
        remaining = iter(breaks)
        written = {
            name: page.rewrite(list(islice(remaining, len(page.parts))))
            for name, page in pages.items()
            if page.rewrite
        }
        return archive.replace({name: new for name, new in written.items() if new != sources[name]})

    origins = [(name, index) for name, page in pages.items() for index in range(len(page.parts))]

    def locate(index: int, offset: int) -> Place:
        name, own = origins[index]
        return pages[name].place(own, offset)._replace(member=name)

    parts = [part for page in pages.values() for part in page.parts]
    title = next((title.content().strip() for title in package.all("title")), None)
    return Document(parts, rewrite, title, locate=locate)


def _chapters(package: Node, package_name: str) -> dict[str, None]:
    """The members that hold the text, in reading order and each once."""
    pages = {
        item.attributes.get("id"): resolve(package_name, item.attributes.get("href", ""))
        for item in package.all("item")
        if item.attributes.get("media-type") in PAGE_TYPES
    }
    spine = (reference.attributes.get("idref") for reference in package.all("itemref"))
    return dict.fromkeys(pages[key] for key in spine if key in pages)


def _refuse_drm(archive: Archive, sources: dict[str, bytes]) -> None:
    """Many open books list their fonts as encrypted, and some locked ones list nothing."""
    listed = archive.xml(ENCRYPTION).all("CipherReference") if ENCRYPTION in archive.members else ()
    locked = {resolve("", reference.attributes.get("URI", "")) for reference in listed}
    for name, source in sources.items():
        if name in locked or source.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] not in b"<":
            raise InputError("its text is encrypted (DRM); use a copy that is free of DRM")
