"""Paragraphs as spaCy spans. Needs `pip install '.[spacy]'`."""

from pathlib import Path

import spacy

nlp = spacy.blank("en")
nlp.add_pipe("alinea", config={"options": {"max_words": 120}})

doc = nlp(Path(__file__).with_name("wall.txt").read_text("utf-8"))
for paragraph in doc.spans["paragraphs"]:
    print(f"tokens {paragraph.start}-{paragraph.end}: {paragraph[:8]}…")
