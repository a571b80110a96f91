"""start.py and its installer, with their commands recorded, and then for real against a local index."""

import ast
import os
import platform
import runpy
import shutil
import socket
import subprocess
import sys
import threading
import venv
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from scripts import installer, pip_settings, running

ROOT = Path(__file__).resolve().parents[2]
CLI = "publius"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of start.py whose commands are recorded, not run. Those that hold a word of `failing` fail."""
    root = tmp_path.resolve() / "the course"
    (root / "helpers/visuals/publius-access").mkdir(parents=True)
    for name in ("start.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, root)
    state = SimpleNamespace(
        root=root, commands=[], failing=set(), pip_config="global.index-url='file:///ours'"
    )

    def run(command, _folder, failure="", environment=None):
        state.commands.append(" ".join(command[command.index("-m") + 1 :]))
        status = int(any(state.commands[-1].startswith(words) for words in state.failing))
        return sys.exit(failure) if status and failure else status

    def create(folder, **_):
        state.commands.append("venv")
        (python := Path(script["PYTHON"])).parent.mkdir(parents=True, exist_ok=True)
        python.touch()
        made = f"executable = {os.path.realpath(sys.executable)}\ncommand = python -m venv {folder}\n"
        (folder / "pyvenv.cfg").write_text(made, encoding="utf-8")
        if "venv" in state.failing:
            raise subprocess.CalledProcessError(1, "ensurepip")

    def start(*arguments):
        state.commands.clear()
        script["main"](list(arguments))
        return [command.split()[0] for command in state.commands]

    def ask(*_, **__):
        return SimpleNamespace(returncode="no pip" in state.failing, stdout=state.pip_config, stderr=b"")

    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(running, "run", run)
    monkeypatch.setattr(installer, "run", run)
    monkeypatch.setattr(installer, "ROOM_NEEDED", 0)
    monkeypatch.setattr(installer, "_limits_paths", lambda: False)
    monkeypatch.setattr(venv, "create", create)
    monkeypatch.setattr(subprocess, "run", ask)
    script, state.start = runpy.run_path(str(root / "start.py")), start
    return state


@pytest.mark.parametrize("version", [(2, 7, 18), (3, 10, 0), (3, 16, 0)])
def test_other_pythons_are_turned_away(version, monkeypatch):
    ast.parse((ROOT / "start.py").read_text(), feature_version=(3, 4))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.15"):
        patch.setattr(sys, "version_info", version)
        runpy.run_path(str(ROOT / "start.py"))


def test_it_needs_nothing_but_python():
    shown = subprocess.check_output([sys.executable, "-S", "-B", ROOT / "start.py", "--help"], text=True)
    assert "open the lessons" in shown


def test_the_first_start_installs_and_the_second_does_not(checkout):
    assert checkout.start() == ["venv", "pip", "uv", CLI]
    checkout.start("--port", "9999")
    assert checkout.commands == [f"{CLI} lab {checkout.root / 'my-lessons'} --port 9999"]


def test_a_mistyped_command_installs_nothing(checkout):
    with pytest.raises(SystemExit, match="no command 'tset'"):
        checkout.start("tset")
    assert checkout.commands == []


def test_each_command_adds_only_the_tools_that_it_needs(checkout):
    for command, wanted in [
        ([], "."),
        (["assign", "class"], ".[teach]"),
        (["test"], ".[book,dask,teach,test]"),
    ]:
        checkout.start(*command)
        assert any(f"--editable {wanted} " in line for line in checkout.commands)
    assert checkout.start() == [CLI] and checkout.start("book") == [CLI]


@pytest.mark.parametrize(
    "name", ["pyproject.toml", "constraints.txt", "helpers/visuals/publius-access/new.js"]
)
def test_changed_requirements_and_a_changed_extension_are_installed(name, checkout):
    checkout.start()
    (checkout.root / name).write_text("# changed")
    assert checkout.start() == ["pip", "uv", CLI]


@pytest.mark.parametrize(
    ("config", "passed"),
    [
        ("global.index-url='file:///a'\n:env:.index-url='file:///b'", "--default-index=file:///b "),
        ("install.extra-index-url='\\nfile:///a\\nfile:///b'", "--index=file:///a --index=file:///b "),
        (":env:.no-index='1'\n:env:.find-links='wheels'", "--find-links=wheels --no-index "),
    ],
)
def test_a_configured_index_is_used_and_nothing_else(config, passed, checkout):
    checkout.pip_config = config
    assert checkout.start().count("uv") == 1 and passed in checkout.commands[2]


@pytest.mark.parametrize(("system", "takes_cpu_build"), [("linux", True), ("darwin", False)])
def test_with_no_index_linux_takes_the_cpu_build_first(system, takes_cpu_build, checkout, monkeypatch):
    monkeypatch.setattr(installer, "sys", SimpleNamespace(platform=system, dont_write_bytecode=False))
    checkout.pip_config = "global.timeout='60'\n:env:.no-index='false'"
    checkout.start()
    assert checkout.commands[2].endswith("--torch-backend cpu") == takes_cpu_build


def test_pip_takes_over_from_uv_and_a_failed_install_is_finished_later(checkout):
    checkout.failing.update(["uv", "pip install --no-user --constraint constraints.txt --editable"])
    with pytest.raises(SystemExit, match="The install failed"):
        checkout.start()
    packages = checkout.root / ".venv/lib/python3/site-packages"
    for name in ("half-1.dist-info", "whole-1.dist-info"):
        (packages / name).mkdir(parents=True)
    (packages / "whole-1.dist-info/INSTALLER").touch()
    checkout.failing.remove("pip install --no-user --constraint constraints.txt --editable")
    assert checkout.start() == ["pip", "uv", "pip", CLI]
    assert [path.name for path in packages.iterdir()] == ["whole-1.dist-info"]


def test_a_venv_without_pip_is_made_again(checkout):
    checkout.failing.update(["venv", "no pip"])
    with pytest.raises(SystemExit, match=r"Could not make \.venv"):
        checkout.start()
    checkout.failing.remove("venv")
    assert checkout.start()[:2] == ["venv", "pip"]


def test_a_venv_that_another_tool_made_is_kept(checkout):
    checkout.start()
    (checkout.root / ".venv" / "pyvenv.cfg").write_text("home = /usr/bin\nuv = 0.14.0\n")
    assert "venv" not in checkout.start("assign", "class")


def test_without_uv_linux_is_warned_of_the_large_build(checkout, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "linux")
    checkout.pip_config = ""
    checkout.failing.add("pip install --no-user --constraint constraints.txt --quiet uv")
    assert checkout.start() == ["venv", "pip", "pip", CLI] and "5 GB of GPU" in capsys.readouterr().out


def test_a_venv_whose_python_has_gone_is_made_again(checkout):
    checkout.start()
    checkout.failing.add("no pip")
    assert checkout.start() == ["venv", "pip", "uv", CLI]


def test_an_install_that_failed_is_begun_afresh_with_another_python(checkout, monkeypatch):
    checkout.failing.add("pip")
    with pytest.raises(SystemExit):
        checkout.start()
    checkout.failing.clear()
    monkeypatch.setattr(sys, "executable", "python3.13")
    assert checkout.start() == ["venv", "pip", "uv", CLI]


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        ({"ROOM_NEEDED": 1e18}, "disk is too full"),
        ({"WINDOWS_LIMIT": 100, "_limits_paths": lambda: True}, "too long"),
    ],
)
def test_a_place_that_cannot_hold_the_install_is_named_first(limits, words, checkout, monkeypatch):
    for name, value in limits.items():
        monkeypatch.setattr(installer, name, value)
    with pytest.raises(SystemExit, match=words):
        checkout.start()
    assert checkout.commands == []


def test_checks_run_in_order_even_if_no_corpus_can_be_fetched(checkout):
    checkout.failing.add(CLI)
    assert checkout.start("test")[3:] == ["ruff", "ruff", "mypy", CLI, "pytest"]
    checkout.start("test", "--no-data", "-k", "viterbi")
    assert checkout.commands == [
        "ruff check",
        "ruff format --check",
        "mypy",
        "pytest --numprocesses 2 -k viterbi",
    ]
    assert checkout.start("test", "--no-lint") == [CLI, "pytest"]


def test_one_lesson_is_run_again_and_then_checked(checkout):
    (notebook := checkout.root / "notebooks" / "03_logistic.ipynb").parent.mkdir()
    notebook.touch()
    assert checkout.start("lesson", "3")[3:] == ["ruff", "scripts.rerun", "pytest"]
    assert all(command.endswith(str(notebook)) for command in checkout.commands[3:])
    with pytest.raises(SystemExit, match="Name one lesson or lab"):
        checkout.start("lesson", "logistic")


def test_a_quick_run_fetches_nothing_and_leaves_out_slow_tests(checkout):
    checkout.start("test", "--quick")
    assert checkout.start("test", "-x", "--quick") == ["ruff", "ruff", "mypy", "pytest"]
    assert checkout.commands[-1] == "pytest --numprocesses 2 -m not slow -x"


@pytest.mark.parametrize("tool", ["ruff", "mypy", "pytest"])
def test_a_failed_check_fails_the_run(tool, checkout):
    checkout.failing.add(tool)
    with pytest.raises(SystemExit, match=f"Failed: {tool}"):
        checkout.start("test")


def test_a_real_command_that_fails_ends_the_run(tmp_path):
    assert running.run([sys.executable, "-c", "exit(3)"], tmp_path) == 3
    with pytest.raises(SystemExit, match="It broke"):
        running.run([sys.executable, "-c", "exit(3)"], tmp_path, "It broke")


@pytest.fixture
def cpu_index(tmp_path):
    """A local index that holds a stand-in for PyTorch's CPU build."""
    (folder := tmp_path / "index" / "torch").mkdir(parents=True)
    with zipfile.ZipFile(folder / "torch-1.0+cpu-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            "torch-1.0+cpu.dist-info/METADATA", "Metadata-Version: 2.1\nName: torch\nVersion: 1.0+cpu\n"
        )
        wheel.writestr("torch-1.0+cpu.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("torch-1.0+cpu.dist-info/RECORD", "")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def real(tmp_path, monkeypatch):
    """An installer with this environment's uv, and an empty .venv. Its pip can install nothing but uv."""
    real, asked = installer.Installer(tmp_path), []
    venv.create(real.venv, symlinks=os.name != "nt")
    (tmp_path / "constraints.txt").write_text("torch==1.0\n")

    def run(command, *arguments, **options):
        if command[2] == "uv":
            return running.run(command, *arguments, **options)
        asked.append(command[-1])
        return int(command[-1] != "uv")

    uv = real._uv
    monkeypatch.setattr(real, "_uv", lambda wanted: [sys.executable, *uv(wanted)[1:]])
    monkeypatch.setattr(installer, "run", run)
    for name, value in {"UV_NO_CACHE": "1", "UV_HTTP_RETRIES": "0", "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    real.asked_of_pip = asked
    return real


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a CPU build apart")
@pytest.mark.parametrize("answers", [True, False])
def test_the_cpu_build_comes_from_its_index_or_the_learner_is_told(
    answers, real, cpu_index, monkeypatch, capsys
):
    monkeypatch.setenv(installer.TORCH_INDEX, cpu_index if answers else f"{cpu_index}/nothing")
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"{cpu_index}/nothing" if answers else cpu_index)
    real.install_packages(["torch"])
    assert list(real.venv.rglob("torch-1.0+cpu.dist-info"))
    assert ("5 GB of GPU libraries" in capsys.readouterr().out) != answers


def test_an_install_that_cannot_succeed_says_why_and_advises_no_second_try(real, cpu_index):
    real.settings = {"index-url": cpu_index}
    with pytest.raises(SystemExit) as stop:
        real.install_packages(["torch>1"])
    said = str(stop.value)
    assert "torch>1" in said and "cannot be installed" in said and platform.python_version() in said
    assert "again" not in said and real.asked_of_pip == ["uv"]


def test_a_lost_connection_is_not_taken_for_that(real):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        real.settings = {"index-url": f"http://127.0.0.1:{closed.getsockname()[1]}"}
    with pytest.raises(SystemExit, match="once you are online"):
        real.install_packages(["torch"])
    assert real.asked_of_pip == ["uv", "torch"]


def test_a_quiet_pip_still_gives_its_settings(tmp_path, monkeypatch):
    (file := tmp_path / "pip.conf").write_text("[global]\nquiet = 1\nproxy = http://127.0.0.1:1\ntimeout = 7")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(file))
    monkeypatch.setenv("PIP_CERT", "Università কোর্স.pem")
    settings = pip_settings.read(sys.executable, tmp_path)
    assert settings["timeout"] == "7" and "--cert=Università কোর্স.pem" in pip_settings.uv_options(settings)
    assert pip_settings.uv_environment(settings)["HTTPS_PROXY"] == "http://127.0.0.1:1"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no request to end that can be passed on")
def test_a_request_to_end_is_passed_on_to_the_command():
    child = "import os, time; print(os.getpid(), flush=True); time.sleep(600)"
    code = f"import sys; from scripts.running import run; run([sys.executable, '-c', {child!r}], '.')"
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as starter:
        pid = int(starter.stdout.readline())
        starter.terminate()
    assert starter.returncode == 143 and not psutil.pid_exists(pid)
