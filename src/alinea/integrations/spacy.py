"""A spaCy component: `nlp.add_pipe("alinea")` fills `doc.spans["paragraphs"]`."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, tee
from typing import Any

from alinea.extras import needing
from alinea.options import Options

with needing("spacy", __name__):
    from spacy.language import Language
    from spacy.tokens import Doc, SpanGroup


@dataclass
class ParagraphComponent:
    """It holds a model's name and not the model, so that it can be sent to other processes."""

    model: str | None
    spans_key: str
    options: dict[str, Any]

    def __call__(self, doc: Doc) -> Doc:
        (doc,) = self.pipe([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        # spaCy imports this module whenever it makes a pipeline, with the component or without.
        from alinea.api import segmenter_for

        ahead, behind = tee(docs)
        found = segmenter_for(self.model).split_many((doc.text for doc in ahead), **self.options)
        for doc, paragraphs in zip(behind, found, strict=True):
            # A token that a break falls inside stays with the paragraph that it starts in.
            starts = [paragraph.start for paragraph in paragraphs[1:]]
            owned = ((bisect_right(starts, t.idx), t.i) for t in doc if not t.is_space)
            spans, scores = [], []
            for index, group in groupby(owned if paragraphs else (), key=lambda pair: pair[0]):
                tokens = [token for _, token in group]
                spans.append(doc[tokens[0] : tokens[-1] + 1])
                scores.append(paragraphs[index].score)
            doc.spans[self.spans_key] = SpanGroup(
                doc, name=self.spans_key, spans=spans, attrs={"scores": scores}
            )
            yield doc


@Language.factory(
    "alinea",
    assigns=["doc.spans"],
    default_config={"model": None, "spans_key": "paragraphs", "options": {}},
)
def make_component(
    nlp: Language, name: str, model: str | None, spans_key: str, options: dict[str, Any]
) -> ParagraphComponent:
    Options(**options)  # A bad one fails in `add_pipe`, and not at the first document.
    return ParagraphComponent(model, spans_key, options)
