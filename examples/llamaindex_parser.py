"""Paragraphs as LlamaIndex nodes. Needs `pip install '.[llamaindex]'`."""

from pathlib import Path

from llama_index.core import Document

from alinea.integrations.llamaindex import ParagraphNodeParser

document = Document(text=Path(__file__).with_name("wall.txt").read_text("utf-8"))

parser = ParagraphNodeParser(max_size=150)  # In the tokens of `Settings.tokenizer`.
for node in parser.get_nodes_from_documents([document]):
    print(f"characters {node.start_char_idx}-{node.end_char_idx}: {node.text[:40]}…")
