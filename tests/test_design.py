"""What holds of the source as a whole. import-linter holds the order of the packages."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import symagg

ROOT = Path(symagg.__file__).parent


@pytest.fixture(scope="module")
def modules():
    names = {
        path: path.relative_to(ROOT.parent).with_suffix("").parts for path in ROOT.rglob("*.py")
    }
    return {
        ".".join(parts).removesuffix(".__init__"): ast.parse(path.read_bytes())
        for path, parts in names.items()
    }


def statements(node):
    """Those at any depth. `ast.walk` would spend its time in the expressions."""
    for field in ("body", "orelse", "handlers", "finalbody", "cases"):
        for inner in getattr(node, field, ()):
            yield inner
            yield from statements(inner)


def imported_by(tree, modules):
    for node in statements(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in modules else node.module for name in names)


def test_a_class_name_has_one_meaning(modules):
    homes = defaultdict(list)
    for module, tree in modules.items():
        for node in statements(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module)
    assert {name: found for name, found in homes.items() if found[1:]} == {}


def test_no_module_imports_itself_through_others(modules):
    """import-linter compares siblings, and so misses a cycle through a package's `__init__`."""
    imports = {name: set(imported_by(tree, modules)) - {name} for name, tree in modules.items()}
    TopologicalSorter(imports).prepare()  # This raises an error that names any cycle.


def test_every_module_says_what_it_is_for(modules):
    assert [module for module, tree in modules.items() if not ast.get_docstring(tree)] == []
