"""The public routes of a real `alinea serve`, against the library."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import httpx
import pytest
from archives import docx, epub
from serving import serving
from standin import sentences

import alinea
from alinea.cli.main import main

WALL = "🙂 <script>alert(1)</script> " + " ".join(sentences(1, 60))
JAPANESE = "𠮷田さんは夜明け前に舟を出した。「寒いね」「ああ」岸には誰もいなかった。" * 12
SEGMENTER = alinea.Segmenter()


def plain(records):
    return [asdict(record) for record in records]


@pytest.mark.parametrize("text", [WALL, JAPANESE, "", " \r\n", "\0 a. B\u2028c"], ids=range(5))
def test_each_route_gives_what_the_library_gives(http, text):
    for route, key in {"split": "paragraphs", "gaps": "gaps", "review": "suggestions"}.items():
        answer = http.post(f"/v1/{route}", json={"text": text}).json()
        assert answer == {key: plain(getattr(SEGMENTER, route)(text))}


@pytest.mark.parametrize(
    "options",
    [{"length": 0.3}, {"max_words": 30, "min_words": 10}, {"max_chars": 99}, {"max_size": 150}],
)
def test_options_apply_and_offsets_are_code_points(http, options):
    paragraphs = http.post("/v1/split", json={"text": WALL, **options}).json()["paragraphs"]
    assert paragraphs == plain(SEGMENTER.split(WALL, **options)) != plain(SEGMENTER.split(WALL))
    assert all(WALL[p["start"] : p["end"]] == p["text"] for p in paragraphs)


def test_half_a_surrogate_pair_comes_back_as_it_went(http):
    body = json.dumps({"text": "Cut short \ud83d. Then more."})
    answer = http.post("/v1/split", content=body, headers={"Content-Type": "application/json"})
    assert "\ud83d" in answer.json()["paragraphs"][0]["text"]


def test_many_clients_each_get_their_own_answer(http):
    texts = [" ".join(sentences(seed, 12)) for seed in range(32)]
    with ThreadPoolExecutor(32) as pool:
        answers = pool.map(lambda text: http.post("/v1/split", json={"text": text}).json(), texts)
    assert [a["paragraphs"] for a in answers] == [*map(plain, SEGMENTER.split_many(texts))]


def test_a_request_names_only_the_models_that_are_served(http, own_model):
    assert http.get("/v1/models").json() == {"models": ["auto", "my-manner"]}
    answer = http.post("/v1/gaps", json={"text": JAPANESE, "model": "my-manner"}).json()
    assert answer["gaps"] == plain(alinea.Segmenter(own_model).gaps(JAPANESE))
    for model in ("fast", str(own_model), "someone/model", ""):
        refusal = http.post("/v1/split", json={"text": WALL, "model": model})
        assert refusal.status_code == 422
        assert refusal.json() == {"detail": "this server has no such model; it has auto, my-manner"}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"text": "secret", "length": 0}', "length"),
        ('{"text": "secret", "length": NaN}', "length"),
        ('{"text": "secret", "max_word": 9}', "max_word"),
        ('{"text": "secret", "min_words": 9, "max_words": 3}', "min_words (9) is more"),
        ('{"text": "secret", "language": "English"}', "language must be a code"),
        ('{"text": ["secret"]}', "text"),
        ('"secret"', "must be a JSON object"),
        ('{"text": "secret', "not valid JSON"),
    ],
)
def test_a_bad_request_gets_one_line_without_its_text(http, body, cause):
    refusal = http.post("/v1/split", content=body, headers={"Content-Type": "application/json"})
    assert refusal.status_code == 422
    assert cause in refusal.json()["detail"]
    assert "secret" not in refusal.text


@pytest.mark.parametrize(
    ("name", "data", "fields", "saved_as"),
    [
        ("a.docx", docx(f"<w:p><w:r><w:t>{JAPANESE}</w:t></w:r></w:p>"), {}, "a.docx"),
        ("a.epub", epub(f"<p><i>{JAPANESE}</i></p>"), {"to": "html"}, "a.html"),
        ("舟.txt", JAPANESE.replace("𠮷", "吉").encode("cp932"), {}, "%E8%88%9F.txt"),
        (
            "a.srt",
            f"1\n00:00:01,000 --> 00:00:09,000\n{WALL}\n".encode(),
            {"timestamps": True},
            "a.txt",
        ),
        ("notes", WALL.encode(), {"format": "markdown", "to": "json"}, "notes.json"),
    ],
    ids=range(5),
)
def test_a_file_comes_back_as_the_library_writes_it(http, tmp_path, name, data, fields, saved_as):
    (tmp_path / name).write_bytes(data)
    expected = alinea.split_file(tmp_path / name, model=SEGMENTER, max_words=40, **fields)
    answer = http.post("/v1/file", files={"file": (name, data)}, data={"max_words": 40, **fields})
    assert answer.content == expected.data
    assert int(answer.headers["Alinea-Breaks-Added"]) == expected.added > 0
    assert answer.headers["Content-Disposition"] == f"attachment; filename*=UTF-8''{saved_as}"
    assert "html" not in answer.headers["Content-Type"]


def test_a_bad_file_is_named_with_the_cause(http):
    refusal = http.post("/v1/file", files={"file": ("drafts/paper.pdf", b"%PDF-1.7")})
    assert refusal.status_code == 422
    assert refusal.json()["detail"].startswith("paper.pdf: it is a PDF")


def test_too_much_is_refused(http):
    chunks = (b" " * 100_000 for _ in range(61))  # With no Content-Length.
    for route, request, cause in [
        ("split", {"json": {"text": "a" * 6_000_000}}, "6 MB"),
        ("split", {"content": chunks, "headers": {"Content-Type": "application/json"}}, "6 MB"),
        ("gaps", {"json": {"text": "a" * 5_000_001}}, "5,000,000 characters"),
        ("file", {"files": {"file": ("a.txt", b"a" * 6_000_000)}}, "6 MB"),
    ]:
        refusal = http.post(f"/v1/{route}", **request)
        assert refusal.status_code == 413
        assert cause in refusal.json()["detail"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "example.com"}, 403),
        ({"Host": "localhost.example.com", "Origin": "http://localhost.example.com"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_this_machine_and_its_own_page_are_answered(http, headers, status):
    assert http.get("/", headers=headers).status_code == status
    assert http.post("/v1/split", json={"text": "Yes."}, headers=headers).status_code == status


def test_the_description_lists_the_public_routes(http):
    paths = http.get("/openapi.json").json()["paths"]
    assert {*paths} == {
        "/health",
        *(f"/v1/{n}" for n in ("split", "gaps", "review", "file", "models")),
    }


def test_by_default_it_listens_on_loopback_logs_nothing_and_stops_at_ctrl_c():
    with serving() as server, httpx.Client(base_url=server.url, trust_env=False) as http:
        assert server.url.startswith("http://127.0.0.1:")
        assert http.post("/v1/split?secret", json={"text": "secret", "model": "fast"}).is_success
        assert http.post("/v1/split", json={"secret": 1}).is_error
        assert http.post("/v1/file", files={"file": ("a.docx", b"secret")}).is_error
        assert server.stop() == ""


def test_a_taken_port_and_a_missing_model_get_one_line_each(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert main(["serve", "--port", "0", "--model", "nowhere"]) == 1
    port, model = capsys.readouterr().err.splitlines()
    assert "try another --port" in port
    assert "no model 'nowhere'" in model
