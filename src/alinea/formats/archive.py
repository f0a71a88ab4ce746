"""The ZIP archive around an EPUB or a DOCX file. Nothing is unpacked to disk."""

import io
import posixpath
import zlib
from collections.abc import Mapping
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from charset_normalizer.utils import any_specified_encoding

from alinea.errors import InputError
from alinea.formats.decoding import Decoded, decode
from alinea.formats.limits import MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, check_size
from alinea.formats.markup import Node
from alinea.formats.xml_tree import parse_xml

ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
ENCRYPTED_FLAG = 1
UTF_16 = {b"\xff\xfe": "utf_16_le", b"\xfe\xff": "utf_16_be"}
DAMAGED = "the archive is cut off or damaged; copy or download it again"


class Archive:
    def __init__(self, data: bytes, kind: str) -> None:
        """`kind` says what the file should be, as in "an EPUB book"."""
        self.data, self.kind = data, kind
        if not data.startswith(b"PK"):
            raise InputError(f"it is not {kind}; save it as one, or give it its true extension")
        try:
            self.zip = ZipFile(io.BytesIO(data), metadata_encoding="utf-8")
        except ZIP_ERRORS:
            raise InputError(DAMAGED) from None
        self.members = {member.filename: member for member in self.zip.infolist()}
        self.text_size = 0
        members = self.members.values()
        if any(member.flag_bits & ENCRYPTED_FLAG for member in members):
            raise InputError("the archive is encrypted; save a copy without a password")
        # Both formats allow these two methods alone, and only they unpack in bounded memory.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise InputError(f"it is not compressed as {kind} must be; pack it with deflate")
        check_size(sum(member.file_size for member in members), MAX_UNPACKED_BYTES, "unpacked, it")

    def markup(self, name: str) -> bytes:
        """A member that will be parsed. Together, these count towards the limit on text."""
        if name not in self.members:
            raise InputError(f"it is not {self.kind}, or is damaged: it lacks {name!r}")
        self.text_size += self.members[name].file_size
        check_size(self.text_size, MAX_TEXT_BYTES, "its unpacked text")
        return self._unpack(self.members[name])

    def xml(self, name: str) -> Node:
        return parse_xml(decode_xml(self.markup(name)).text, name)

    def replace(self, changed: Mapping[str, bytes]) -> bytes:
        """The archive with some members changed, all in their old order and packing."""
        if not changed:
            return self.data
        output = io.BytesIO()
        with ZipFile(output, "w") as archive:
            archive.comment = self.zip.comment
            for name, member in self.members.items():
                copy = ZipInfo(name, member.date_time)
                copy.compress_type, copy.comment = member.compress_type, member.comment
                copy.create_system, copy.external_attr = member.create_system, member.external_attr
                archive.writestr(copy, changed.get(name) or self._unpack(member))
        return output.getvalue()

    def _unpack(self, member: ZipInfo) -> bytes:
        try:
            with self.zip.open(member) as stream:
                # With a size, so that a member that lies about its own cannot fill the memory.
                return stream.read(member.file_size)
        except ZIP_ERRORS:
            raise InputError(DAMAGED) from None


def decode_xml(data: bytes, encoding: str | None = None) -> Decoded:
    """XML states its encoding, or is UTF-8."""
    declaration = data[: data.find(b">") + 1]
    stated = UTF_16.get(data[:2]) or any_specified_encoding(declaration) or "utf_8"
    return decode(data, encoding or stated)


def resolve(base: str, reference: str) -> str:
    """The member that a reference within the member `base` points to."""
    path = posixpath.join("/", posixpath.dirname(base), unquote(reference))
    return posixpath.normpath(path).lstrip("/")
