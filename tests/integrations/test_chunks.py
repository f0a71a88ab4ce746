"""LangChain and LlamaIndex."""

import asyncio
import pickle
import random
import re

import pytest
from langchain_core.documents import Document as LangChainDocument
from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import TokenTextSplitter
from llama_index.core.utils import get_tokenizer
from standin import sentences
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

import alinea
from alinea.integrations.langchain import ParagraphSplitter
from alinea.integrations.llamaindex import ParagraphNodeParser

# A search for the second paragraph finds it inside the first.
ECHO = "He said: No.\n\nNo.\n\nNo.\n\n🦀 He said: No."


def tokens(text):
    return len(re.findall(r"\w{1,3}|\S", text))


def from_langchain(text, **options):
    documents = ParagraphSplitter(**options).create_documents([text])
    return [(document.metadata["start_index"], document.page_content) for document in documents]


def from_llamaindex(text, **options):
    nodes = ParagraphNodeParser(**options).get_nodes_from_documents([Document(text=text)])
    assert all(node.end_char_idx - node.start_char_idx == len(node.text) for node in nodes)
    return [(node.start_char_idx, node.text) for node in nodes]


both = pytest.mark.parametrize("chunks", [from_langchain, from_llamaindex])


@both
def test_offsets_are_true_where_text_repeats(chunks):
    assert [start for start, _ in chunks(ECHO)] == [0, 14, 19, 24]


@both
@pytest.mark.parametrize("text", ["", " \n", " ".join(sentences(1, 40))], ids=len)
def test_chunks_are_the_paragraphs(chunks, text):
    expected = [(p.start, p.text) for p in alinea.split(text, max_words=50)]
    assert chunks(text, max_words=50) == expected


@both
@pytest.mark.parametrize("seed", range(8))
def test_the_limit_holds_in_the_callers_tokens_and_no_word_is_lost(chunks, seed):
    chance = random.Random(seed)
    scraps = [*sentences(seed, 3), "\n\n# The Ferry And The Breakwater At Dawn\n\n", "\r\n\r\n"]
    text, limit = " ".join(chance.choices(scraps, k=20)), chance.randint(6, 40)
    done = 0
    for start, chunk in chunks(text, max_size=limit, size=tokens):
        assert 0 < tokens(chunk) <= limit
        assert start >= done
        assert text[done : start + len(chunk)].lstrip() == chunk
        done = start + len(chunk)
    assert not text[done:].strip()


def test_langchain_keeps_metadata_apart():
    source = LangChainDocument("One.\n\nTwo.", metadata={"tags": ["a"]})
    first, second = ParagraphSplitter().transform_documents([source])
    first.metadata["tags"].append("b")
    assert second.metadata == {"tags": ["a"], "start_index": 6}
    assert source.metadata == {"tags": ["a"]}


def test_langchain_counts_with_a_hugging_face_tokenizer():
    words = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words)
    splitter = ParagraphSplitter.from_huggingface_tokenizer(tokenizer, chunk_size=12)
    sizes = [len(tokenizer.tokenize(c)) for c in splitter.split_text(" ".join(sentences(2, 10)))]
    assert 6 < max(sizes) <= 12


def test_settings_that_cannot_be_kept_are_refused():
    with pytest.raises(alinea.OptionError, match="overlap"):
        ParagraphSplitter(chunk_overlap=20)
    with pytest.raises(ValueError, match="chunk_size"):
        ParagraphNodeParser(chunk_size=20)


def test_llamaindex_counts_in_its_own_tokens_and_links_nodes():
    document = Document(text=" ".join(sentences(3, 10)), metadata={"file": "a"})
    parser = pickle.loads(pickle.dumps(ParagraphNodeParser(max_size=30)))
    assert parser.to_dict()["max_size"] == 30  # The key of an ingestion cache is made from this.
    nodes = asyncio.run(parser.aget_nodes_from_documents([document]))
    assert 15 < max(len(get_tokenizer()(node.text)) for node in nodes) <= 30
    assert all(node.metadata == {"file": "a"} and node.ref_doc_id == document.id_ for node in nodes)
    assert [node.next_node.node_id for node in nodes[:-1]] == [node.id_ for node in nodes[1:]]


def test_after_another_parser_offsets_count_in_the_document():
    document = Document(text=" ".join(sentences(4, 30)))
    steps = [TokenTextSplitter(chunk_size=100, chunk_overlap=0), ParagraphNodeParser(max_size=30)]
    nodes = IngestionPipeline(transformations=steps).run(documents=[document])
    assert nodes[-1].end_char_idx == len(document.text)
    assert all(document.text[n.start_char_idx : n.end_char_idx] == n.text for n in nodes)
