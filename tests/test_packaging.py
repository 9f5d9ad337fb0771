"""The tests import the source tree, so they wouldn't miss a file that the wheel lacks."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def folder_of(package):
    return ROOT / SETUPTOOLS["package-dir"].get(package, package.replace(".", "/"))


def test_the_wheel_holds_every_file_of_the_product():
    modules = {file for package in SETUPTOOLS["packages"] for file in folder_of(package).glob("*.py")}
    data = {
        file
        for package, patterns in SETUPTOOLS["package-data"].items()
        for pattern in patterns
        for file in folder_of(package).glob(pattern)
    }
    product = {
        file
        for folder in ("keybench", "conf", "datasets")
        for file in (ROOT / folder).rglob("[!.]*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert not product - modules - data, "add them to `packages` or `package-data` in pyproject.toml"


def test_every_listed_package_exists():
    assert [package for package in SETUPTOOLS["packages"] if not folder_of(package).is_dir()] == []
