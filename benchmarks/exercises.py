"""Setting variants and papers, and grading against math-verify (in the benchmark extra)."""

import csv
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, command_seconds, seconds
from symagg import grade
from symagg.exercises.key import read_papers
from symagg.exercises.parts import entries


def answers(first: int) -> list[tuple[str, str]]:
    """Pairs of an answer and its key in LaTeX. No key repeats, so that no cache helps."""
    pairs = []
    for k in range(first, first + 40):
        weight = rf"\frac{{1}}{{1+e^{{{k}/50}}}}"
        pairs += [
            (rf"\frac{{e^{{-{k}/50}}}}{{1+e^{{-{k}/50}}}}", weight),
            (rf"\frac{{1}}{{1+e^{{-{k}/49}}}}", weight.replace("/50", "/49")),
            (f"{1 / (1 + math.exp(k / 48)):.6g}", weight.replace("/50", "/48")),
            (rf"\frac{{{2 * k}}}{{{2 * k + 2}}}", rf"\frac{{{k}}}{{{k + 1}}}"),
            (rf"\frac{{4}}{{\ln({k * k})}}", rf"\frac{{2}}{{\ln({k})}}"),
            (rf"(q - \frac{{{k}}}{{2}})^2", rf"q^2 - {k} q + \frac{{{k * k}}}{{4}}"),
            (rf"(\frac{{2}}{{{2 * k}}}, 0.25)", rf"(\frac{{1}}{{{k}}}, \frac{{1}}{{4}})"),
        ]
    return pairs


def rows() -> Iterator[Row]:
    yield from _grading()
    yield from _papers()
    with tempfile.TemporaryDirectory() as folder:
        for name, job in (("sheet.tex", "LaTeX sheet and both keys"), ("bank.xml", "Moodle")):
            arguments = ("exercises", "--count", "1000", "--output", str(Path(folder, name)))
            yield Row(f"1,000 variants, {job}", command_seconds(*arguments, repeat=1))
    yield Row(
        "1,000 variants with solutions",
        command_seconds("exercises", "--count", "1000", "--format", "markdown", repeat=1),
    )


def _papers() -> Iterator[Row]:
    """An exam of the three example files and two kinds, one of five files, and its marking."""
    examples = sorted((Path(__file__).parent.parent / "examples" / "exercises").glob("*.toml"))
    with tempfile.TemporaryDirectory() as folder:
        roster, answered = Path(folder, "roster.csv"), Path(folder, "class.csv")
        roster.write_text("name\n" + "".join(f"s{k}\n" for k in range(60)))
        for job, name, options in (
            ("five from files", "files", ("--count", "5")),
            ("three from files", "exam", ("--kind", "interior-optimum,risk-correction")),
        ):
            options += ("--students", str(roster), "--output", str(Path(folder, f"{name}.tex")))
            taken = command_seconds("exercises", *map(str, examples), *options, repeat=1)
            yield Row(f"60 checked papers of five exercises, {job}", taken)
        key = Path(folder, "exam-key.json")
        papers = {p.id: p.parts for p in read_papers(key)}
        with answered.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["paper", *next(iter(papers.values()))])
            for id, parts in papers.items():
                writer.writerow([id, *("; ".join(entries(p.answer)) for p in parts.values())])
        yield Row(
            "Marking those 60 papers", command_seconds("grade", str(answered), "--key", str(key))
        )


def _grading() -> Iterator[Row]:
    from math_verify import parse, verify

    def ours(pairs: list[tuple[str, str]]) -> list[bool]:
        return [grade(answer, key).status == "correct" for answer, key in pairs]

    def theirs(pairs: list[tuple[str, str]]) -> list[bool]:
        return [verify(parse(f"${key}$"), parse(f"${answer}$")) for answer, key in pairs]

    warm, pairs = answers(100)[:14], answers(2)
    ours(warm), theirs(warm)
    yield Row(
        f"Grading {len(pairs)} answers",
        seconds(lambda: ours(pairs), repeat=1),
        "math-verify",
        seconds(lambda: theirs(pairs), repeat=1),
    )
    answer, key = pairs[0]
    script = f"from math_verify import *; verify(parse(r'${key}$'), parse(r'${answer}$'))"
    yield Row(
        "Grading one answer, as a process",
        command_seconds("grade", answer, "--expected", key),
        "math-verify",
        seconds(lambda: subprocess.run([sys.executable, "-c", script], check=True)),
    )
