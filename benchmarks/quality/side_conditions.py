"""Remove each side condition of the kernel in turn, and see that a test of the kernel fails.

    python -m benchmarks.quality.side_conditions [--list] [MODULE[:LINE] ...] [-k EXPRESSION]

The removals are made in a temporary copy. Each runs tests/kernel up to its first failure, in a
fork of this process. One that no test notices is printed, and makes the exit status 1.
"""

import argparse
import ast
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parents[2]
SECONDS = 120  # Of processor time, after which a run counts as failed.
# A call of one of these asks whether a condition is shown.
QUESTIONS = {
    *("meets", "meets_all", "shows", "has_power", "is_whole", "isdisjoint", "divides"),
    *("_is_ordered", "_is_inhabited", "_are_independent", "_has_own_sources", "_vanishes"),
}
REFUSALS = ("raise Undecided", "raise Undefined", "return None", "return ANY", "return False")


class Removal(NamedTuple):
    path: Path
    whole: bytes
    node: ast.expr
    value: bool  # What takes the place of the condition.

    def __str__(self) -> str:
        return f"{self.path.stem}:{self.node.lineno}  {ast.unparse(self.node)}  ->  {self.value}"

    def source(self) -> bytes:
        lines, node = self.whole.splitlines(keepends=True), self.node
        start = len(b"".join(lines[: node.lineno - 1])) + node.col_offset
        end = len(b"".join(lines[: (node.end_lineno or 0) - 1])) + (node.end_col_offset or 0)
        return self.whole[:start] + str(self.value).encode() + self.whole[end:]


def _parts(node: ast.expr, value: bool) -> Iterator[tuple[ast.expr, bool]]:
    """The separate conditions in a test that has this value when they are all met."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield from _parts(node.operand, not value)
    elif isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And) == value:
        for each in node.values:
            yield from _parts(each, value)
    elif not re.search("MAX_|TAME_", ast.unparse(node)):  # A limit on work is no side condition.
        yield node, value


def _name(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]


def _conditions(node: ast.AST) -> Iterator[tuple[ast.expr, bool]]:
    match node:
        case ast.Call(ast.Name("require"), [test, _]):
            yield from _parts(test, True)
        case ast.If(test, [only]) if ast.unparse(only).startswith(REFUSALS):
            yield from _parts(test, False)
        case ast.Assign([ast.Name("fits")], test) | ast.AugAssign(ast.Name("fits"), _, test):
            yield from _parts(test, True)
        case ast.Call(ast.Name("all"), [ast.Call(ast.Name("map"), [asked, _])]):
            yield from [(node, True)] * (_name(asked) in QUESTIONS)
        case ast.Call(asked) if _name(asked) in QUESTIONS:
            yield node, True
        case ast.Expr(ast.Call(asked) as call) if _name(asked) in ("form", "admit", "check_fact"):
            yield call, True
        case ast.Compare(_, [ast.In() | ast.NotIn() as sign], [ast.Attribute(_, "variables")]):
            yield node, isinstance(sign, ast.NotIn)
        case ast.Compare(_, [ast.NotEq()], [ast.Attribute(_, "USUAL")]):
            yield node, True
        case ast.IfExp(test, _, ast.Constant(None)) | ast.IfExp(test, ast.List([]), _):
            yield from _parts(test, True)
        case ast.Attribute(_, "random", ast.Load()):
            yield node, False
        case ast.BoolOp(_, tests):
            for test, _ in (pair for each in tests for pair in _parts(each, True)):
                yield from [(test, False)] * (_name(test) == "excluding")


def removals() -> Iterator[Removal]:
    for path in sorted((ROOT / "symagg" / "kernel").glob("*.py")):
        nodes = ast.walk(ast.parse(whole := path.read_bytes()))
        found = dict(pair for node in nodes for pair in _conditions(node))
        for node in sorted(found, key=lambda node: (node.lineno, node.col_offset)):
            yield Removal(path, whole, node, found[node])


def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    """The slow, generated tests come last."""
    items.sort(key=lambda item: hasattr(item.function, "hypothesis"))


def tests_pass(copy: Path, options: list[str]) -> bool:
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    os.chdir(copy)
    sys.path.insert(0, str(copy))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    arguments = ["tests/kernel", "-xq", "--tb=no", "-p", "no:cacheprovider", *options]
    os._exit(pytest.main(arguments, [sys.modules[__name__]]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="*", help="only these modules, or lines of them")
    parser.add_argument("--list", action="store_true", help="show the removals, and run nothing")
    parser.add_argument("-k", default="", help="only the tests that this selects in pytest")
    arguments = parser.parse_args()
    places, options = set(arguments.places), ["-k", arguments.k]
    chosen = [r for r in removals() if not places or {r.path.stem, str(r).split()[0]} & places]
    if arguments.list:
        print(*chosen, sep="\n")
        return 0
    for library in ("flint", "hypothesis.strategies", "mpmath", "z3"):
        import_module(library)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    survivors = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for name in ("symagg", "tests"):
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        if not tests_pass(copy, options):
            sys.exit("the tests fail with nothing removed")
        sys.dont_write_bytecode = True
        for removal in chosen:
            target = copy / removal.path.relative_to(ROOT)
            kept = target.rename(target.with_suffix(".kept"))
            target.write_bytes(removal.source())
            if tests_pass(copy, options):
                survivors += 1
                print(removal, flush=True)
            kept.replace(target)
    print(f"{len(chosen) - survivors} of {len(chosen)} removals made a test fail")
    return int(survivors > 0)


if __name__ == "__main__":
    sys.exit(main())
