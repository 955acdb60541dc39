"""Step past each limit of docs/limits.md, in a process with capped memory and time.

Run `python -m benchmarks.quality.limits` on Linux. It exits with 1 unless every attempt ends in a
`LimitError` or, for a formula, a verdict that says it was not decided.
"""

import os
import resource
import sys
import tempfile
import zipfile
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import sympy

from symagg import LimitError, Problem, SymaggError, check, grade, load, prove
from symagg.conformance import patterns
from symagg.exercises import key, sets

MEMORY, SECONDS = 2**30, 10

TWO = Problem([0, 1], [[0, 0], [2, 2]])
FOUR = Problem([0, 1, 2, 3], [[0, 0, 0, 1], [1, 1, 1, 1], [3, 2, 2, 2]])
LONG = Problem(np.arange(60_000), [np.zeros(60_000), np.ones(60_000)])
P = sympy.Symbol("p")
SYMBOLIC = Problem([0, 1], [[0, 0], [1, 1]], probabilities=[1 - P, P])
PRIMES = list(sympy.primerange(600_000))


def saved(name, text="", size=None):
    """A file with this text, or one with no content that claims this size."""
    path = Path(name)
    path.write_text(text)
    if size:
        os.truncate(path, size)
    return path


def inflating_workbook():
    with zipfile.ZipFile("a.xlsx", "w") as archive:
        archive.writestr("sheet.xml", "")
        archive.infolist()[0].file_size = 2**31 + 1
    return "a.xlsx"


def nested_inputs():
    for depth in range(40):
        saved(f"{depth}.tex", rf"\input{{{depth + 1}}}")
    return "0.tex"


def unchecked(text):
    return {step.status for step in check(saved("a.md", text)).steps} == {"unchecked"}


def undecided(claim):
    return prove(claim).status == "undecided"


ATTEMPTS = {
    "digits of a number": lambda: Problem(["1" * 200_001], [[0]]),
    "exponent of a number": lambda: Problem(["1e5001"], [[0]]),
    "common denominator": lambda: Problem([f"1/{p}" for p in PRIMES], [[0] * len(PRIMES)]),
    "candidates": lambda: Problem([0], [[1]] * 5_001),
    "characters in a row": lambda: load(saved("a.csv", "y,a\n1," + "1" * 10**7)),
    "unpacked workbook": lambda: load(inflating_workbook()),
    "TOML or JSON file": lambda: load(saved("a.json", size=500_000_001)),
    "nested JSON": lambda: load(saved("a.json", "[" * 10**6)),
    "digits shown": lambda: TWO.table([1], digits=10_001),
    "digits in a table": lambda: TWO.table(range(1, 40_000), digits=10_000),
    "spread of risk gaps": lambda: Problem([0], [[0], ["1e-2000"], [-1], [2]]).best_temperature(),
    "candidates of a formula": lambda: Problem([0], [[P]] * 5).least_squares(),
    "degree of a formula": lambda: Problem([(P + 1) ** 150], [[0], [P]]).least_squares(),
    "online weights": lambda: LONG.online_weights(1).weights,
    "progressive mixture": lambda: LONG.progressive_mixture(1),
    "factors of a prior": lambda: Problem([0], [[1]] * 300, prior=PRIMES[:300]).q_aggregation(1, 1),
    "sample size": lambda: TWO.sampling(10_001, "selection"),
    "symbolic sample size": lambda: SYMBOLIC.sampling(501, "selection"),
    "distinct samples": lambda: FOUR.sampling(150, "least_squares"),
    "samples with formulas": lambda: FOUR.sampling(70, "exponential_weights"),
    "sequences": lambda: TWO.sampling(15, "progressive_mixture"),
    "best expected temperature": lambda: FOUR.sampling(
        45, "exponential_weights"
    ).best_temperature(),
    "comparison": lambda: FOUR.compare(range(130, 140), ["selection"]),
    "length of a formula": lambda: prove("x+" * 100_000 + "x = 1"),
    "nesting of a formula": lambda: prove("(" * 10_000 + "x" + ")" * 10_000 + " = x"),
    "digits in a formula": lambda: prove("1" * 4_001 + " = 1"),
    "tower of powers": lambda: undecided("9^{9^{9^9}} = 1"),
    "expansion": lambda: undecided("(a+b+c+d)^{9999} (a-b)^{9999} = ((a+b+c+d)(a-b))^{9999}"),
    "size of a document": lambda: check(saved("a.md", size=20_000_001)),
    "size of a notebook": lambda: check(saved("a.ipynb", size=200_000_001)),
    "nested inputs": lambda: check(nested_inputs()),
    "a macro that calls itself": lambda: unchecked(r"$\def\a{\a\a}$ Then $\a = 1$."),
    "length of an answer": lambda: grade("1+" * 1_000 + "1", 1).status == "invalid",
    "variants": lambda: sets.variants(10_001),
    "an exercise's own problem": lambda: sets.from_problem(LONG),
    "size of a key": lambda: key.read_key(saved("a.json", size=2**29 + 1)),
    "list of cases": lambda: patterns.matching(saved("a.txt", size=1_000_001), [], "skip"),
}


def is_refused(attempt):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    try:
        return attempt() is True
    except SymaggError as error:
        return isinstance(error, LimitError)


def main():
    failures = 0
    for name, attempt in ATTEMPTS.items():
        with tempfile.TemporaryDirectory() as folder:
            if not (child := os.fork()):
                os.chdir(folder)
                try:
                    os._exit(not is_refused(attempt))
                except Exception as error:
                    print(repr(error), flush=True)
                    os._exit(1)
            _, status, usage = os.wait4(child, 0)
        failures += bool(status)
        outcome = "NOT REFUSED" if status else "refused"
        seconds, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        print(f"{name:28} {outcome:12} {seconds:5.2f} s {peak:5.0f} MB", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
