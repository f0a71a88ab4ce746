import shutil

import httpx
import pytest
from serving import serving

from alinea.models.locate import locate


@pytest.fixture(scope="package")
def own_model(tmp_path_factory):
    """A model folder outside the package, as `alinea adapt` leaves one."""
    return shutil.copytree(locate("multilingual"), tmp_path_factory.mktemp("models") / "my-manner")


@pytest.fixture(scope="package")
def server(own_model):
    with serving("--model", "auto", "--model", own_model, "--max-megabytes", 6) as running:
        yield running


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client
