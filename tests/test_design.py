"""What holds of the source as a whole. import-linter holds the order of the packages."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import symagg

ROOT = Path(symagg.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): (
        ast.parse(path.read_text(encoding="utf-8"))
    )
    for path in sorted(ROOT.rglob("*.py"))
}
# Each of these is to lose one of its two meanings.
STILL_DOUBLED = {"Clause", "Comparison", "End", "Line", "Range", "Rule"}


def imported_by(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def test_a_class_name_has_one_meaning():
    homes = defaultdict(list)
    for module, tree in MODULES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef) and node.name not in STILL_DOUBLED:
                homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if modules[1:]} == {}


def test_no_module_imports_itself_through_others():
    """import-linter compares siblings, and so misses a cycle through a package's `__init__`."""
    imports = {module: set(imported_by(tree)) - {module} for module, tree in MODULES.items()}
    assert set(TopologicalSorter(imports).static_order()) >= set(MODULES)


def test_every_module_says_what_it_is_for():
    assert [module for module, tree in MODULES.items() if not ast.get_docstring(tree)] == []
