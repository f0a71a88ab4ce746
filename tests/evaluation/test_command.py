import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from alinea.cli.main import main

DOCUMENTS = [
    {"source": "diary", "paragraphs": ["One. Two. Three.", "Four. Five.", "Six. Seven."]},
    {"source": "novel", "paragraphs": ["It rained.", "“Go.”", "We went."]},
]


def write(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("set.jsonl", DOCUMENTS)


@pytest.fixture
def scores(capsys):
    def scores(line):
        assert main(["evaluate", "--json", *line.split()]) == 0
        return json.loads(capsys.readouterr().out)

    return scores


def values(row):
    return {name: estimate["value"] for name, estimate in row["scores"].items()}


def test_the_rule_by_source(scores):
    whole, diary, novel = scores("set.jsonl --rule --by source")["sets"]
    assert (whole["documents"], whole["true_breaks"], whole["predicted_breaks"]) == (2, 4, 4)
    assert (values(whole)["f1"], values(whole)["narrative_f1"]) == (0.75, 0.5)
    assert whole["scores"]["f1"]["interval"] == [0.5, 1]
    assert (diary["name"], values(diary)["f1"], values(novel)["f1"]) == (
        "set.jsonl (diary)",
        0.5,
        1,
    )


def test_the_table(capsys):
    assert main(["evaluate", "set.jsonl", "--rule"]) == 0
    out, error = capsys.readouterr()
    assert re.search(r"^  F1 +0\.750 \[0\.500, 1\.000\]$", out, re.MULTILINE)
    assert re.search(r"^  median words +2 \(authors: 2\)$", out, re.MULTILINE)
    assert out.endswith("|system:rule|setting:flat|seed:0|resamples:1000\n")
    assert not error


def test_a_model_is_run_through_split_many_with_its_options(scores, monkeypatch):
    calls = []

    def split_many(texts, **options):
        calls.append(options)
        for text in texts:
            yield [SimpleNamespace(start=word.start()) for word in re.finditer(r"\S+", text)]

    def segmenter(model, threads, device):
        calls.append(model)
        return SimpleNamespace(split_many=split_many)

    monkeypatch.setattr("alinea.cli.shaping.Segmenter", segmenter)
    found = scores("set.jsonl --model mine --length 2")
    assert (calls[0], calls[1]["length"]) == ("mine", 2)
    assert "|system:model|model:mine|length:2.0|" in found["signature"]
    assert (values(found["sets"][0])["precision"], values(found["sets"][0])["recall"]) == (0.4, 1)


@pytest.mark.parametrize("setting", ["flat", "unpunctuated", "intact", "walls"])
def test_saved_predictions_score_the_same(scores, setting):
    long = [{"paragraphs": [f"Yes {n}. “No.” So. It. Is." for n in range(m)]} for m in (12, 40)]
    write("set.jsonl", DOCUMENTS + long)
    first = scores(f"set.jsonl --setting {setting} --rule --save ours.jsonl")
    assert (
        scores(f"set.jsonl --setting {setting} --predictions ours.jsonl")["sets"] == first["sets"]
    )


def test_predictions_may_differ_in_order_and_white_space(scores):
    theirs = [{"paragraphs": [p.replace(" ", "\n ") for p in d["paragraphs"]]} for d in DOCUMENTS]
    write("theirs.jsonl", reversed(theirs))
    found = values(scores("set.jsonl --predictions theirs.jsonl")["sets"][0])
    assert found == dict(precision=1, recall=1, f1=1, narrative_f1=1, pk=0, window_diff=0)  # noqa: C408


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("set.jsonl --predictions part.jsonl", "no line has the text that starts 'It rained"),
        ("set.jsonl --rule --setting walls", "set.jsonl: no document has enough paragraphs"),
        ("set.jsonl --rule --length 2", "run no model"),
        ("set.jsonl --rule --seed -1", "--seed"),
        ("set.jsonl --rule --save ./set.jsonl", "into the input"),
        (". --rule --save new.jsonl", "into the input"),
        ("set.jsonl --rule --save new.txt", "extension .jsonl"),
        ("set.jsonl missing.jsonl --rule", "missing.jsonl: cannot be read"),
    ],
)
def test_a_mistake_gets_one_line_and_harms_no_input(capsys, line, message):
    write("part.jsonl", DOCUMENTS[:1])
    before = Path("set.jsonl").read_bytes()
    assert main(["evaluate", *line.split()]) != 0
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert message in error
    assert Path("set.jsonl").read_bytes() == before
