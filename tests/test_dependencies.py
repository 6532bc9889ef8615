"""pyproject.toml asks for what the source imports: no less, and no more."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.servers import ROOT

OWN = ("nrl_core", "dashboard", "sample_graphs")
PINNED_BY_OTHERS = {"llvmlite", "dask"}
"""Numba and `distributed` each need an exact release of these."""


def imported_packages():
    for path in (path for package in OWN for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
                yield from (name.partition(".")[0] for name in names)


def test_the_dependencies_are_the_packages_that_are_imported():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = project["dependencies"] + extras["cluster"] + extras["notebook"]
    packages, providers = set(imported_packages()) - {*OWN, *sys.stdlib_module_names}, packages_distributions()
    needed = {canonicalize_name(providers[package][0]) for package in packages}
    assert needed - PINNED_BY_OTHERS == {canonicalize_name(Requirement(each).name) for each in declared}
