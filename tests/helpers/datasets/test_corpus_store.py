import io
import os
import signal
import socket
import sys
import threading
import urllib.request
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import md5, sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import Mock
from urllib.error import HTTPError

import nltk.data
import nltk.downloader
import pytest
from IPython.core.interactiveshell import InteractiveShell

from helpers.datasets import corpora, corpus_store
from helpers.datasets.corpora import CorpusError, missing, require
from publius import cli, corpus_sources

FILES = {"README": b"made up", "pos/one.txt": b"a fine film"}
DIGEST = sha256(b"".join(FILES.values())).hexdigest()
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions or scripts")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"tiny/{name}", content)
    return buffer.getvalue()


def contents(home):
    return sorted(path.relative_to(home).as_posix() for path in home.rglob("*") if path.suffix != ".lock")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty search path, a catalogue of one corpus, a closed port for a server, and no conda."""
    home = tmp_path / "nltk data"
    home.mkdir(mode=0o700)
    monkeypatch.setattr(nltk.data, "path", [str(home)])
    entry = {"credit": "nobody", "terms": "any use", "megabytes": 0.1, "sha256": DIGEST}
    for module in (corpus_store, corpus_sources):
        monkeypatch.setattr(module, "CORPORA", {"tiny": entry})
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
    monkeypatch.setenv("PUBLIUS_NLTK_INDEX", f"http://127.0.0.1:{port}/index.xml")
    return home


@pytest.fixture
def serve(home, tmp_path, monkeypatch):
    """Publish a corpus on a local server, and return the list of paths that it is asked for."""
    site, requests = tmp_path / "site", []
    site.mkdir()

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("PUBLIUS_NLTK_INDEX", f"{url}/index.xml")
    # NLTK's own opener connects to public addresses only, so the standard one stands in for it here.
    monkeypatch.setattr(nltk.downloader, "urlopen", urllib.request.urlopen)

    def publish(files=FILES, cut=None):
        body = zipped(files)
        (site / "tiny.zip").write_bytes(body[:cut])
        (site / "index.xml").write_text(
            f'<nltk_data><packages><package id="tiny" subdir="corpora" url="{url}/tiny.zip" '
            f'size="{len(body)}" unzipped_size="{sum(map(len, files.values()))}" '
            f'checksum="{md5(body).hexdigest()}" sha256_checksum="{sha256(body).hexdigest()}"/>'
            "</packages></nltk_data>"
        )
        return requests

    yield publish
    server.shutdown()
    server.server_close()


@pytest.fixture
def conda(tmp_path):
    """Put a stand-in for conda on the PATH, and return the file that counts its runs."""

    def make(name="conda", status=0):
        script, runs = tmp_path / "bin" / name, tmp_path / "runs"
        script.parent.mkdir(exist_ok=True)
        program = tmp_path / "program.py"
        program.write_text(f"""
import os, pathlib, sys
open({str(runs)!r}, "a").write("run ")
folder = pathlib.Path(sys.argv[sys.argv.index("--prefix") + 1], "lib/nltk_data/corpora")
files = {{folder / "tiny" / name: content for name, content in {FILES!r}.items()}}
files[folder / "unwanted/big"] = files[pathlib.Path(os.environ["CONDA_PKGS_DIRS"], "package")] = b"big"
for path, content in files.items():
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    path.chmod(0o664)
print("mirror is down", file=sys.stderr)
sys.exit({status})
""")
        script.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{program}" "$@"\n')
        script.chmod(0o700)
        return runs

    return make


def test_a_corpus_is_fetched_once_with_progress_size_and_terms(serve, home, capsys):
    requests = serve()
    assert missing(["tiny"]) == ["tiny"]
    assert requests == []
    require("tiny")
    assert "tiny (nobody; 0.1 MB; terms: any use) 100%" in capsys.readouterr().out
    assert corpus_store.read("tiny") == FILES
    assert contents(home) == ["corpora", "corpora/tiny.zip"]
    assert nltk.data.load("corpora/tiny/README", "raw", cache=False) == FILES["README"]
    requests.clear()
    require("tiny")
    assert requests == []
    assert capsys.readouterr() == ("", "")


def test_an_unpacked_copy_later_on_the_search_path_is_used(tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(FILES | {".DS_Store": b"litter"}))).extractall(tmp_path / "corpora")
    nltk.data.path.append(str(tmp_path))
    require("tiny")
    assert corpus_store.read("tiny") == FILES


def test_two_fetches_at_once_download_once(serve, home):
    requests = serve()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(require, ["tiny", "tiny"]))
    assert requests.count("/tiny.zip") == 1
    assert corpus_store.read("tiny") == FILES


def test_a_download_cut_short_installs_nothing(serve, home):
    serve(cut=50)
    with pytest.raises(CorpusError, match="downloader failed"):
        require("tiny")
    assert contents(home) == ["corpora"]


def test_an_interrupt_at_the_last_step_installs_nothing(serve, home, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    serve()
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(SystemExit) as stop:
        cli.main(["data"])
    assert stop.value.code == 130
    assert contents(home) == ["corpora"]


def test_what_a_killed_fetch_left_is_cleared(serve, home):
    (home / ".publius-scratch/corpora").mkdir(parents=True)
    (home / ".publius-scratch/corpora/tiny.zip.lock").touch()
    serve()
    require("tiny")
    assert contents(home) == ["corpora", "corpora/tiny.zip"]
    (home / ".publius-scratch").mkdir()  # killed after the last corpus was installed
    cli.main(["data"])
    assert contents(home) == ["corpora", "corpora/tiny.zip"]


def test_a_download_of_the_wrong_size_is_refused(serve, home):
    serve({"README": b"short"})
    with pytest.raises(CorpusError, match="download of tiny is damaged"):
        require("tiny")
    assert contents(home) == ["corpora"]


@pytest.mark.parametrize("damaged", [zipped({"README": b"short"}), zipped(FILES)[:50]], ids=["short", "cut"])
def test_a_copy_of_the_wrong_size_is_reported_and_replaced(damaged, home, request, capsys):
    (home / "corpora").mkdir()
    (home / "corpora/tiny.zip").write_bytes(damaged)
    with pytest.raises(CorpusError, match=r"tiny\.zip is damaged"):
        require("tiny")
    request.getfixturevalue("serve")()
    require("tiny")
    assert "tiny.zip is damaged" in capsys.readouterr().out
    assert corpus_store.read("tiny") == FILES


def test_with_no_server_a_cell_shows_one_message_and_never_runs_conda(conda, tmp_path, monkeypatch):
    runs, shown = conda(), []
    shell = InteractiveShell(ipython_dir=str(tmp_path), user_ns={"corpora": corpora})
    monkeypatch.setattr(shell, "_showtraceback", lambda kind, error, lines: shown.extend(lines))
    assert not shell.run_cell("corpora.require('tiny')").success
    [message] = shown
    assert message.startswith("This lesson needs data that is not installed: tiny.")
    assert "`publius data`" in message
    assert not runs.exists()


@posix_only
@pytest.mark.parametrize("tool", ["micromamba", "mamba", "conda"])
def test_conda_is_the_second_route_and_only_a_private_copy_stays(tool, conda, home, capsys):
    runs = conda(tool)
    cli.main(["data"])
    cli.main(["data"])
    said = capsys.readouterr().out
    assert said.index("does not answer") < said.index("500 MB") < said.index("terms: any use")
    assert runs.read_text() == "run "
    assert contents(home) == ["corpora", "corpora/tiny.zip"]
    assert (home / "corpora/tiny.zip").stat().st_mode & 0o777 == 0o600
    assert corpus_store.read("tiny") == FILES


@posix_only
def test_conda_is_not_used_when_the_server_answers(conda, serve):
    runs = conda()
    serve()
    cli.main(["data"])
    assert missing(["tiny"]) == []
    assert not runs.exists()


@posix_only
def test_a_failed_conda_run_is_reported_and_dropped(conda, home):
    conda(status=1)
    with pytest.raises(SystemExit, match="mirror is down"):
        cli.main(["data"])
    assert contents(home) == ["corpora"]


def test_with_neither_route_the_command_says_what_is_needed():
    with pytest.raises(SystemExit, match="needs micromamba, mamba or conda"):
        cli.main(["data"])


def test_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match="Unknown corpus 'brown'"):
        require("brown")


def test_without_leave_the_large_download_is_only_named(monkeypatch):
    monkeypatch.setattr(corpus_sources, "fetch_from_conda", pytest.fail)
    with pytest.raises(SystemExit, match=r"`publius data` can take the corpora from conda-forge"):
        cli.main(["data", "--no-conda"])


@pytest.mark.parametrize(("status", "words"), [(403, "refused the request"), (429, "is too busy")])
def test_a_server_that_says_no_is_not_called_silent(status, words, monkeypatch):
    refusal = HTTPError("", status, "", None, None)
    monkeypatch.setattr(corpus_store, "urlopen", Mock(side_effect=refusal))
    with pytest.raises(corpus_store.CorpusError, match=words):
        corpus_store.fetch_from_nltk(["tiny"])


def test_a_copy_of_the_right_size_with_one_letter_changed_is_missing(home):
    (home / "corpora").mkdir()
    for name, files in {"tiny.zip": FILES, "other.zip": FILES | {"README": b"made op"}}.items():
        (home / "corpora" / name).write_bytes(zipped(files))
    assert missing(["tiny"]) == []
    os.utime(home / "corpora" / "other.zip", (1, 1))
    (home / "corpora" / "other.zip").replace(home / "corpora" / "tiny.zip")
    assert missing(["tiny"]) == ["tiny"]
