import socket

import pytest


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """These libraries download tokenizers and send traces if they can. Here, that fails a test."""
    tried = []

    def refuse(*arguments, **_):
        tried.append(arguments)
        raise OSError("the tests are offline")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.delenv("TIKTOKEN_CACHE_DIR", raising=False)  # LlamaIndex then uses its own copy.
    yield
    assert not tried
