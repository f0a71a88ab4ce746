import re
import runpy
import sys
from importlib import import_module
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    "name", ["spacy_component", "langchain_splitter", "llamaindex_parser", "whisper_paragraphs"]
)
def test_an_example_prints_paragraphs(name, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name])
    runpy.run_path(str(EXAMPLES / f"{name}.py"))
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) >= 4
    assert (EXAMPLES / "wall.txt").read_text("utf-8")[:15] in lines[0]


def test_the_manual_runs(wall, capsys):
    page = (EXAMPLES.parent / "docs" / "integrations.md").read_text("utf-8")
    names = {"text": wall, "segments": [{"text": "Hello.", "start": 0, "end": 1}]}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    assert all(len(names[name]) > 1 for name in ("paragraphs", "chunks", "nodes"))
    assert capsys.readouterr().out == "0.0 1.0 None Hello.\n"


@pytest.mark.parametrize(
    ("extra", "library"),
    [
        ("spacy", "spacy.language"),
        ("langchain", "langchain_core.documents"),
        ("llamaindex", "llama_index.core.bridge.pydantic"),
    ],
)
def test_a_missing_extra_is_named(extra, library, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"alinea.integrations.{extra}", raising=False)
    with pytest.raises(ImportError, match=rf"alinea\[{extra}\]"):
        import_module(f"alinea.integrations.{extra}")
