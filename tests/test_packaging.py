"""The parts of packaging/ that need no tools. Its own second command checks the bundles."""

import importlib
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from chancelab_gui.app.display import WINDOWS_IDENTITY

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.fixture
def bundling(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    for name in ("fetching", "notices"):
        importlib.import_module(f"bundling.{name}")
    return importlib.import_module("bundling")


def needs(system, machine, kernel=""):
    environment = {"sys_platform": system, "platform_machine": machine, "platform_version": kernel}
    listed = map(Requirement, PROJECT["dependencies"])
    return [each for each in listed if not each.marker or each.marker.evaluate(environment)]


@pytest.mark.parametrize("computer", [("win32", "AMD64"), ("linux", "x86_64")])
def test_the_pins_meet_the_dependencies(bundling, computer):
    pins = dict(pin.split("==") for pin in bundling.fetching.pins("wheels"))
    assert [
        each.name for each in needs(*computer) if pins.get(each.name.lower(), "0") not in each.specifier
    ] == []


@pytest.mark.parametrize(
    ("machine", "darwin", "numba", "pyside"),
    [
        ("x86_64", 21, "0.62.1", "6.9.3"),
        ("arm64", 22, "0.68.1", "6.11.3"),
        ("x86_64", 23, "0.62.1", "6.12.1"),
    ],
)
def test_a_mac_gets_the_last_versions_that_have_wheels_for_it(machine, darwin, numba, pyside):
    wanted = needs("darwin", machine, f"Darwin Kernel Version {darwin}.6.0: Mon Jun 24")

    def newest(name, *versions):
        return next(v for v in versions if all(v in each.specifier for each in wanted if each.name == name))

    assert newest("numba", "0.68.1", "0.63.0", "0.62.1") == numba
    assert newest("PySide6-Essentials", "6.12.1", "6.11.3", "6.10.3", "6.9.3") == pyside


def test_a_package_or_a_font_with_no_licence_stops_the_build(bundling, tmp_path):
    (tmp_path / "runtime" / "licences").mkdir(parents=True)
    (about := tmp_path / "new_thing-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: New_Thing\nVersion: 1\n")
    with pytest.raises(bundling.tools.Failure, match="new-thing 1 carries no licence"):
        bundling.notices.notices_of(tmp_path, tmp_path)
    (about / "LICENSE").write_text("Do as you like.")
    assert "Do as you like." in bundling.notices.notices_of(tmp_path, tmp_path)
    (tmp_path / "Fancy.ttf").touch()
    with pytest.raises(bundling.tools.Failure, match=r"Fancy\.ttf has no notice"):
        bundling.notices.notices_of(tmp_path, tmp_path)


def test_every_missing_tool_is_named(bundling, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(bundling.tools, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(bundling.tools, "platform", SimpleNamespace(machine=lambda: "x86_64"))
    with pytest.raises(bundling.tools.Failure, match=r"(?s)micromamba, makensis\..*apt install nsis$"):
        bundling.tools.require({"micromamba": "", "makensis": "nsis"})


def test_the_shortcut_and_the_window_have_one_identity():
    installer = (ROOT / "packaging" / "windows" / "installer.nsi").read_text(encoding="utf-8")
    assert f'Identify "${{SHORTCUT}}" "{WINDOWS_IDENTITY}"' in installer
