import pytest
from cli_support import enter


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    enter(tmp_path, monkeypatch)
