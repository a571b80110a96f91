import ast
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of start.py whose commands are recorded, not run. Those named in `failing` fail."""
    root = tmp_path.resolve() / "the course"
    root.mkdir()
    for name in ("start.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, root)
    script = runpy.run_path(str(root / "start.py"))
    python, commands, failing = Path(script["PYTHON"]), [], set()

    def call(command, **_):
        commands.append(" ".join(command[2:]))
        return int(command[2] in failing)

    def create(folder, **_):
        commands.append("venv")
        python.parent.mkdir(parents=True, exist_ok=True)
        python.touch()
        (folder / "pyvenv.cfg").touch()
        if "venv" in failing:
            raise subprocess.CalledProcessError(1, "ensurepip")

    def start(*arguments):
        commands.clear()
        script["main"](list(arguments))
        return [command.split()[0] for command in commands]

    monkeypatch.setattr(venv, "create", create)
    monkeypatch.setattr(subprocess, "call", call)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(returncode="no pip" in failing))
    return SimpleNamespace(root=root, start=start, commands=commands, failing=failing)


@pytest.mark.parametrize("version", [(2, 7, 18), (3, 10, 0), (3, 15, 0)])
def test_other_pythons_are_turned_away(version, monkeypatch):
    ast.parse((ROOT / "start.py").read_text(), feature_version=(3, 4))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.14"):
        patch.setattr(sys, "version_info", version)
        runpy.run_path(str(ROOT / "start.py"))


def test_the_first_start_installs_and_the_second_does_not(checkout):
    assert checkout.start() == ["venv", "pip", "helpers.launch.cli"]
    checkout.start("--port", "9999")
    assert checkout.commands == [f"helpers.launch.cli lab {checkout.root / 'my-lessons'} --port 9999"]


def test_only_tests_and_teachers_get_nbgrader(checkout):
    checkout.start()
    assert checkout.commands[1].endswith(".[test]")
    checkout.start("assign", "class", "--seed", "7")
    assert checkout.commands[0].endswith(".[test,teach]")
    assert checkout.commands[1] == "helpers.launch.cli assign class --seed 7"
    assert checkout.start() == ["helpers.launch.cli"]
    assert "pip" not in checkout.start("test")


@pytest.mark.parametrize("name", ["pyproject.toml", "constraints.txt"])
def test_changed_requirements_are_installed(name, checkout):
    checkout.start()
    (checkout.root / name).write_text("# changed")
    assert checkout.start() == ["pip", "helpers.launch.cli"]


def test_a_failed_install_is_finished_with_its_half_unpacked_package(checkout):
    checkout.failing.add("pip")
    with pytest.raises(SystemExit, match="The install failed"):
        checkout.start()
    packages = checkout.root / ".venv/lib/python3/site-packages"
    for name in ("half-1.dist-info", "whole-1.dist-info"):
        (packages / name).mkdir(parents=True)
    (packages / "whole-1.dist-info/INSTALLER").touch()
    checkout.failing.clear()
    assert checkout.start() == ["pip", "helpers.launch.cli"]
    assert [path.name for path in packages.iterdir()] == ["whole-1.dist-info"]


def test_a_venv_without_pip_is_made_again(checkout):
    checkout.failing.update(["venv", "no pip"])
    with pytest.raises(SystemExit, match=r"Could not make \.venv"):
        checkout.start()
    checkout.failing.remove("venv")
    assert checkout.start()[:2] == ["venv", "pip"]


def test_checks_run_in_order_even_if_no_corpus_can_be_fetched(checkout):
    checkout.failing.add("helpers.launch.cli")
    assert checkout.start("test")[2:] == ["ruff", "ruff", "mypy", "helpers.launch.cli", "pytest"]
    checkout.start("test", "--no-data", "-k", "viterbi")
    assert checkout.commands == [
        "ruff check",
        "ruff format --check",
        "mypy",
        "pytest --numprocesses 2 -k viterbi",
    ]


def test_a_quick_run_fetches_nothing_and_leaves_out_slow_tests(checkout):
    checkout.start("test", "--quick")
    assert checkout.start("test", "-x", "--quick") == ["ruff", "ruff", "mypy", "pytest"]
    assert checkout.commands[-1] == "pytest --numprocesses 2 -m not slow -x"


@pytest.mark.parametrize("tool", ["ruff", "mypy", "pytest"])
def test_a_failed_check_fails_the_run(tool, checkout):
    checkout.failing.add(tool)
    with pytest.raises(SystemExit, match=f"Failed: {tool}"):
        checkout.start("test")


def test_every_requirement_is_pinned_within_its_range():
    pins = dict(re.findall(r"^([\w-]+)==([^\s;]+)", (ROOT / "constraints.txt").read_text(), re.MULTILINE))
    for requirement in map(Requirement, PROJECT["dependencies"] + EXTRAS["test"] + EXTRAS["teach"]):
        assert pins[requirement.name] in requirement.specifier
