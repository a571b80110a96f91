"""What pip has been told about where packages are, in uv's words. uv reads none of it by itself."""

import ast
import os
import subprocess
from pathlib import Path

SOURCES = {
    "index-url": "--default-index",
    "extra-index-url": "--index",
    "find-links": "--find-links",
    "no-index": "--no-index",
}
_ALSO_PASSED_ON = {"constraint": "--constraint", "trusted-host": "--allow-insecure-host", "cert": "--cert"}


def read(python: str, folder: Path) -> dict[str, str]:
    """What pip's files and variables say, with the precedence that pip gives them."""
    listed = subprocess.run(
        [python, "-m", "pip", "config", "list"],
        cwd=folder,
        env=os.environ | {"PIP_QUIET": "0", "PYTHONIOENCODING": "utf-8"},  # a quiet pip lists nothing
        capture_output=True,
        encoding="utf-8",
    )
    lines = [line.partition("=") for line in listed.stdout.splitlines()]
    settings = {
        name.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")
        for name, _, value in lines
        if name.startswith(section)
    }
    if settings.get("no-index", "").lower() in ("0", "false", "no", "off"):
        del settings["no-index"]
    return {name: value for name, value in settings.items() if value}


def uv_options(settings: dict[str, str]) -> list[str]:
    options = ["--index-strategy", "unsafe-best-match"]  # pip's way of choosing
    for name, option in (SOURCES | _ALSO_PASSED_ON).items():
        if name in settings:
            values = [settings[name]] if name == "cert" else settings[name].split()
            options += [option] if name == "no-index" else [f"{option}={value}" for value in values]
    return options


def uv_environment(settings: dict[str, str]) -> dict[str, str]:
    """uv has no option for a proxy."""
    proxies = dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], settings["proxy"]) if "proxy" in settings else {}
    return os.environ | proxies
