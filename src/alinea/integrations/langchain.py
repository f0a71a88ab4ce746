"""A LangChain text splitter."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Unpack

from alinea.api import Model
from alinea.errors import OptionError
from alinea.extras import needing
from alinea.integrations.chunks import find_chunks
from alinea.options import Options, OptionValues

with needing("langchain", __name__):
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter


class ParagraphSplitter(TextSplitter):
    """Makes a chunk of each paragraph. It takes the options of `Segmenter.split`.

    `chunk_size` and `length_function` are LangChain's names for `max_size` and `size`, so
    `from_huggingface_tokenizer` and `from_tiktoken_encoder` work too.
    """

    def __init__(
        self,
        model: Model = None,
        *,
        chunk_size: int = 4000,
        length_function: Callable[[str], int] = len,
        chunk_overlap: int = 0,
        add_start_index: bool = True,
        **options: Unpack[OptionValues],
    ) -> None:
        if chunk_overlap:
            raise OptionError("paragraphs do not overlap; leave out chunk_overlap")
        self._model = model
        self._options: OptionValues = {"max_size": chunk_size, "size": length_function, **options}
        checked = Options(**self._options)
        super().__init__(
            checked.max_size or chunk_size, 0, checked.size, add_start_index=add_start_index
        )

    def split_text(self, text: str) -> list[str]:
        return [document.page_content for document in self.create_documents([text])]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """The base class searches for each chunk's start; here it is known."""
        documents = []
        found = find_chunks(texts, self._model, self._options)
        for text, metadata, chunks in zip(
            texts, metadatas or [{}] * len(texts), found, strict=True
        ):
            for start, end in chunks:
                index = {"start_index": start} if self._add_start_index else {}
                documents.append(Document(text[start:end], metadata=deepcopy(metadata) | index))
        return documents
