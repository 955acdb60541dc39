"""Papers that have been set, in each of the forms in which they are handed out or kept."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from symagg.exercises import report, storing
from symagg.exercises.moodle import moodle
from symagg.exercises.notebooks import nbgrader_source, student_notebook
from symagg.exercises.papers import Paper
from symagg.exercises.qti import qti
from symagg.render import formats
from symagg.render.plain import counted

LONGEST_FILE_NAME = 60


@dataclass(frozen=True)
class PaperSet:
    """One sheet for everyone, or a paper for each student."""

    papers: Sequence[Paper]
    title: str
    seed: int | None

    def key(self, format: str) -> str:
        key = storing.stored_key if format == "json" else report.papers_key
        return formats.write(key(self.papers, self.title, self.seed), format)

    def sheet(self, format: str) -> str | bytes:
        """What students get, or what a course system needs in order to ask them."""
        paper = self.papers[0]
        if format in ("moodle", "qti"):
            return (qti if format == "qti" else moodle)(paper.exercises, self.title, self.seed or 0)
        if format == "nbgrader":
            return nbgrader_source(paper, self.title, self.seed)
        if format == "ipynb":
            return student_notebook(paper, self.title)
        sheet = storing.stored_sheet if format == "json" else report.papers_sheet
        return formats.write(sheet(self.papers, self.title), format)

    def notebooks(self, folder: Path) -> dict[Path, str | bytes]:
        """A notebook for each student, under a name that is safe on every system."""
        files: dict[Path, str | bytes] = {}
        taken: Counter[str] = Counter()
        for paper in self.papers:
            name = "-".join(re.findall(r"\w+", str(paper.student)))[:LONGEST_FILE_NAME] or "student"
            taken[name.casefold()] += 1
            again = f".{taken[name.casefold()]}" if taken[name.casefold()] > 1 else ""
            notebook = student_notebook(paper, self.title)
            files[folder / f"{name}{again}.ipynb"] = notebook
        return files

    def notes(self) -> Iterator[str]:
        """The lines of solutions that were not decided, and the variants that students share."""
        exercises = [exercise for paper in self.papers for exercise in paper.exercises]
        doubts: dict[tuple[str, str], str] = {}
        for exercise in exercises:
            for where, doubt in exercise.question.doubts.items():
                doubts.setdefault((exercise.kind, where), doubt)
        yield from (f"{kind}: {where}: {doubt}" for (kind, where), doubt in doubts.items())
        distinct = Counter(kind for kind, _ in {(e.kind, e.given) for e in exercises})
        for kind, dealt in Counter(exercise.kind for exercise in exercises).items():
            if distinct[kind] < dealt:
                variants = counted(distinct[kind], "distinct variant")
                yield f"{kind} has {variants}, so some students share one"
