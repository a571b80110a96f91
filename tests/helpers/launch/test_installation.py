import sys

from helpers.datasets import corpus_store
from helpers.launch import installation


def test_missing_and_outdated_packages_come_with_advice(monkeypatch, capsys):
    needs = ["numpy>=999", "no-such-package", 'unwanted; extra == "test"']
    monkeypatch.setattr(installation, "requires", lambda _: needs)
    installation.check_installation()
    report = capsys.readouterr().out
    assert "needs >=999" in report and "no-such-package is not installed" in report
    assert "Stop JupyterLab" in report and "unwanted" not in report


def test_only_those_who_came_by_start_py_are_sent_back_to_it(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(installation, "requires", lambda _: ["no-such-package"])
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    installation.check_installation()
    report = capsys.readouterr().out
    assert str(tmp_path) in report and "start.py" not in report
    (tmp_path / "publius-installed").touch()
    installation.check_installation()
    assert "python start.py" in capsys.readouterr().out


def test_missing_corpora_are_no_fault(monkeypatch, capsys):
    monkeypatch.setattr(corpus_store, "missing", lambda _: ["reuters"])
    installation.check_installation()
    report = capsys.readouterr().out
    assert "publius data" in report and "✗" not in report
