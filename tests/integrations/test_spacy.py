import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from standin import sentences

import alinea

TEXTS = ["", " \n", "  No.\n\nNo.\r\n\r\n🦀 No. ", " ".join(sentences(0, 30))]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("alinea", config={"options": {"max_words": 40}})
    return nlp


def assert_paragraphs(doc):
    group, expected = doc.spans["paragraphs"], alinea.split(doc.text, max_words=40)
    assert [(span.start_char, span.end_char) for span in group] == [
        (p.start, p.end) for p in expected
    ]
    assert list(group.attrs["scores"]) == [p.score for p in expected]


def test_spans_are_the_paragraphs(nlp):
    for doc in [*map(nlp, TEXTS), *nlp.pipe(TEXTS)]:
        assert_paragraphs(doc)


def test_pipelines_and_documents_can_be_saved(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        saved = DocBin(docs=copy.pipe(TEXTS)).to_bytes()
        for doc in DocBin().from_bytes(saved).get_docs(nlp.vocab):
            assert_paragraphs(doc)


def test_a_token_across_a_break_is_in_one_span(nlp):
    doc = nlp(Doc(nlp.vocab, ["It", "ended.\n\nThen", "more", "came."]))
    assert [span.text for span in doc.spans["paragraphs"]] == ["It ended.\n\nThen", "more came."]


def test_a_bad_option_fails_at_once():
    with pytest.raises(alinea.OptionError, match="max_words"):
        spacy.blank("en").add_pipe("alinea", config={"options": {"max_words": 0}})
