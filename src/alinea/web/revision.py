"""Writes the writer's splits and joins into the file that came in.

The formats only add breaks. Plain text and Markdown can also be edited directly. In other files, a
join is a reflow that puts every old break back but that one.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from alinea.blocks import Break
from alinea.errors import InputError
from alinea.formats.document import Breaks, Document, Settings
from alinea.formats.findings import Review
from alinea.formats.pipeline import Output, write
from alinea.formats.reading import read_document
from alinea.formats.reports import join_edits, revised_text
from alinea.gaps import end_before
from alinea.review import Change
from alinea.web.uploads import Upload

_NOT_SPACE = re.compile(r"\S")


def revise(upload: Upload, changes: Sequence[Change], *, as_text: bool = False) -> Output:
    """In the file's own format, if that can be written at all."""
    document, format = upload.document, upload.format
    review = Review(str(upload.name), upload.data, document, changes)
    splits, joins = review.splits(), review.joins()
    if as_text or not document.rewrite:
        data, format = revised_text(review, splits, joins), "text"
    elif not joins:
        data = document.rewrite(splits)
    elif document.amend:
        data = document.amend(splits, list(join_edits(review)))
    elif find_locked(upload).isdisjoint(joins):
        data = _Reflow(upload).write(splits, joins)
    else:
        raise InputError("a join would disturb this file's formatting")
    return Output(data, format, sum(map(len, splits)))


def find_locked(upload: Upload) -> set[int]:
    """The parts that adjoin the one before, yet cannot be joined to it in this file."""
    document = upload.document
    adjoining = {index for index, part in enumerate(document.parts) if part.adjoins}
    if document.amend or not adjoining:
        return set()
    reflow = _Reflow(upload)
    # A reflow also takes out line breaks inside paragraphs, which the writer did not ask for.
    none: Breaks = [[] for _ in document.parts]
    if not document.rewrite or reflow.write(none, []) != document.rewrite(none):
        return adjoining
    return {index for index in adjoining if reflow.before[index] in reflow.first_places}


class _Reflow:
    """Two readings of a file differ only in white space, so places count what is not that."""

    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        self.document = read_document(upload.data, upload.format, Settings(reflow=True))
        self.before = _solid_before(upload.document)
        self._own = _solid_before(self.document)
        self.first_places = set(self._own)

    def write(self, splits: Breaks, joins: Sequence[int]) -> bytes:
        joined, wanted = set(joins), set()
        for index, part in enumerate(self.upload.document.parts):
            solid = _solid(part.block.text) if splits[index] else []
            wanted |= {self.before[index] + bisect_left(solid, new.start) for new in splits[index]}
            if index not in joined:
                wanted.add(self.before[index])
        places = sorted(wanted - self.first_places)
        breaks = []
        for index, part in enumerate(self.document.parts):
            text, (first, last) = part.block.text, self._own[index : index + 2]
            own = places[bisect_left(places, first) : bisect_left(places, last)]
            solid = _solid(text) if own else []
            starts = [solid[place - first] for place in own]
            breaks.append([Break(end_before(text, start), start, 1.0) for start in starts])
        format = self.upload.format
        return write(self.document, breaks, format, format, Settings(reflow=True)).data


def _solid(text: str) -> list[int]:
    return [match.start() for match in _NOT_SPACE.finditer(text)]


def _solid_before(document: Document) -> list[int]:
    return [0, *accumulate(len("".join(part.block.text.split())) for part in document.parts)]
