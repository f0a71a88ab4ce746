"""Long requests, full queues and failures, with a model that waits for the test to let it go on."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
import uvicorn

from alinea.web.app import create_app
from alinea.web.lanes import MIDDLING, SHORT, stop_if_abandoned
from alinea.web.limits import Limits


class Gated:
    threads = 1

    def __init__(self):
        self.gate, self.stopped = threading.Event(), threading.Event()
        self.started = threading.Semaphore(0)

    def split(self, text, **options):
        if text.startswith("fail"):
            raise KeyError(text)
        if text.startswith("wait"):
            self.started.release()
            try:
                while not self.gate.wait(0.01):
                    stop_if_abandoned()
            finally:
                self.stopped.set()
        return []


@pytest.fixture
def model():
    return Gated()


@pytest.fixture
def http(model):
    app = create_app({"one": model, "other": model}, Limits(queue=1))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        with httpx.Client(base_url=url, timeout=30, trust_env=False) as client:
            yield client
        model.gate.set()
        server.should_exit = True
        thread.join()


def post(http, text, model="one"):
    return http.post("/v1/split", json={"text": text, "model": model})


@pytest.mark.parametrize(("size", "places"), [(SHORT, 3), (MIDDLING, 3), (MIDDLING + 1, 2)])
def test_a_full_lane_refuses_more_and_holds_up_no_other(http, model, size, places):
    with ThreadPoolExecutor(places + 1) as pool:
        requests = [pool.submit(post, http, "wait".ljust(size)) for _ in range(places + 1)]
        refusal = next(as_completed(requests)).result()
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")
        assert http.get("/health").json() == {"status": "ok"}
        assert post(http, "short".ljust(size), "other").is_success
        assert post(http, "short").is_success == (size > SHORT)
        model.gate.set()
    assert sorted(request.result().status_code for request in requests) == [200] * places + [429]
    assert post(http, "wait".ljust(size)).is_success


def test_work_stops_when_its_client_hangs_up(http, model):
    with closing(HTTPConnection(http.base_url.netloc.decode())) as client:
        client.request(
            "POST", "/v1/split", '{"text": "wait"}', {"Content-Type": "application/json"}
        )
        assert model.started.acquire(timeout=30)
    assert model.stopped.wait(30)


def test_a_failure_is_logged_without_the_text(http, caplog):
    answer = post(http, "fail with a secret")
    assert answer.status_code == 500
    assert "KeyError" in caplog.text
    assert "secret" not in caplog.text + answer.text
