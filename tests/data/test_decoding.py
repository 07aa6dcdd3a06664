"""Wording and project files are decoded as tables are."""

import pytest

from clusterreel.decoding import decoded
from clusterreel.words import Words


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_wording_file_may_be_in_any_usual_encoding(tmp_path, codec):
    (path := tmp_path / "words.toml").write_text('kmeans.title = "Größe"\r\n', codec)
    assert Words.load(path)("kmeans.title") == "Größe"


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(UnicodeError, match="UTF-8"):
        decoded(bytes(range(256)))
