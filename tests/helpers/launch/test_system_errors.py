import errno
import ssl
from types import SimpleNamespace
from urllib.error import URLError

import pytest

from helpers.datasets import corpus_store
from helpers.launch import system_errors
from publius import cli, learners_folder


@pytest.mark.parametrize(("number", "words"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")])
def test_a_disk_that_takes_no_lessons_gets_plain_words(number, words, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(number, "in the system's words")

    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(learners_folder, "write_whole", refuse)
    with pytest.raises(SystemExit, match=words):
        cli.main(["copy", str(tmp_path / "mine")])


def test_a_mac_with_no_certificates_is_told_so(monkeypatch):
    def refuse(*_, **__):
        raise URLError(ssl.SSLCertVerificationError(1, "[SSL: CERTIFICATE_VERIFY_FAILED] verify failed"))

    monkeypatch.setattr(system_errors, "sys", SimpleNamespace(platform="darwin", version_info=(3, 12)))
    monkeypatch.setattr(corpus_store, "urlopen", refuse)
    with pytest.raises(
        corpus_store.CorpusError, match=r"Certificates\.command” in Applications/Python 3\.12"
    ):
        corpus_store.fetch_from_nltk(["reuters"])
    assert system_errors.certificate_advice(TimeoutError()) == ""
