import pytest

from clusterreel.data import load
from clusterreel.data.formats import delimited


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file and load it."""

    def read(content, needs=None, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, needs, **options)

    return read


@pytest.fixture(params=["short", "long"])
def either_reader(request, monkeypatch):
    """Run a test again with so short a sample that its file takes the path of a long one."""
    if request.param == "long":
        monkeypatch.setattr(delimited, "SAMPLE_LINES", 12)
