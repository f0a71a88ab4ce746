"""Paragraphs as LangChain documents. Needs `pip install '.[langchain]'`."""

from pathlib import Path

from langchain_core.documents import Document

from alinea.integrations.langchain import ParagraphSplitter

wall = Path(__file__).with_name("wall.txt")
document = Document(wall.read_text("utf-8"), metadata={"source": wall.name})

# Count with your embedding model's tokenizer in place of `split`.
splitter = ParagraphSplitter(max_size=120, size=lambda text: len(text.split()))
for chunk in splitter.split_documents([document]):
    print(f"{chunk.metadata}: {chunk.page_content[:40]}…")
