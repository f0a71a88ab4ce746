"""A LlamaIndex node parser."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from alinea.extras import needing
from alinea.integrations.chunks import find_chunks
from alinea.options import OptionValues

with needing("llamaindex", __name__):
    from llama_index.core.bridge.pydantic import ConfigDict, Field
    from llama_index.core.constants import DEFAULT_CHUNK_SIZE
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode
    from llama_index.core.utils import get_tokenizer, get_tqdm_iterable


def _count_tokens(text: str) -> int:
    return len(get_tokenizer()(text))


class ParagraphNodeParser(NodeParser):
    """Makes a node of each paragraph. Its fields are the options of `Segmenter.split`."""

    # A misspelt limit, or another parser's `chunk_size`, must not be dropped in silence.
    model_config = ConfigDict(extra="forbid")

    model: str | None = None
    max_size: int | None = DEFAULT_CHUNK_SIZE
    size: Callable[[str], int] = Field(default=_count_tokens, exclude=True)
    """By default, in the tokens of LlamaIndex's `Settings.tokenizer`."""
    length: float = 1.0
    min_words: int | None = None
    max_words: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    language: str | None = None

    @classmethod
    def class_name(cls) -> str:
        return "ParagraphNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        texts = [node.get_content(MetadataMode.NONE) for node in nodes]
        values = {name: value for name, value in self if name in OptionValues.__annotations__}
        found = find_chunks(texts, self.model, cast(OptionValues, values))
        parents = get_tqdm_iterable(nodes, show_progress, "Finding paragraphs")
        parsed: list[BaseNode] = []
        for parent, text, chunks in zip(parents, texts, found, strict=True):
            # After another parser, the source is still the first document, so offsets count in it.
            offset = (parent.source_node and getattr(parent, "start_char_idx", None)) or 0
            splits = [text[start:end] for start, end in chunks]
            children = build_nodes_from_splits(splits, parent, id_func=self.id_func)
            for child, (start, end) in zip(children, chunks, strict=True):
                child.start_char_idx, child.end_char_idx = offset + start, offset + end
            parsed += children
        return parsed

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        """The base class searches for each node's text, and can find an earlier copy of it."""
        known = [(n, n.start_char_idx, n.end_char_idx) for n in nodes if isinstance(n, TextNode)]
        linked = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in known:
            node.start_char_idx, node.end_char_idx = start, end
        return linked
