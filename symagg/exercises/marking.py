"""A class's scripts, each marked against its own paper."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

from symagg.errors import SymaggError, located, quoted
from symagg.exact.digits import check_digits
from symagg.exercises.feedback import Grade
from symagg.exercises.grading import grade
from symagg.exercises.handins import read_notebooks
from symagg.exercises.key import Answers
from symagg.exercises.papers import is_paper_id, paper_id
from symagg.exercises.scripts import Script, read_class_file
from symagg.exercises.targets import assumptions

BLANK = Grade("incorrect", "", "No answer is given.")


@dataclass(frozen=True)
class Marked:
    """A script with its paper and its grades, or with neither, and the `fault` that kept it so."""

    script: Script
    paper: Answers | None
    grades: Mapping[str, Grade]
    fault: str = ""

    def points(self, label: str) -> Fraction | None:
        """What a part has earned, or None while a person must decide."""
        if self.paper is None or label not in self.grades or label in self.to_review:
            return None
        return self.paper.parts[label].points * (self.grades[label].status == "correct")

    @property
    def total(self) -> Fraction:
        return sum(filter(None, map(self.points, self.grades)), Fraction(0))

    @property
    def out_of(self) -> Fraction:
        """The points of the parts that were asked, without those that are marked by hand."""
        parts = [self.paper.parts[label] for label in self.grades] if self.paper else []
        return sum((part.points for part in parts if part.answer is not None), Fraction(0))

    @property
    def to_review(self) -> list[str]:
        """The parts that a person should look at."""
        doubtful = ("invalid", "undecided")
        return [label for label, found in self.grades.items() if found.status in doubtful]


@dataclass(frozen=True)
class Tally:
    """How a class did on one part. Mistakes are counted by name, the commonest first."""

    label: str
    correct: int
    incorrect: int
    to_review: int
    mistakes: Sequence[tuple[str, int]]


@dataclass(frozen=True)
class Marks:
    """The marks of a class.

    `missing` are the parts with no column, `skipped` the rows or files that are no student's, and
    `absent` the papers that no script was found for. `suspect` rows are marked, but may be totals.
    """

    details: tuple[str, ...]
    labels: tuple[str, ...]
    marked: tuple[Marked, ...]
    missing: tuple[str, ...]
    skipped: tuple[int | str, ...]
    absent: tuple[Answers, ...]
    suspect: Mapping[int, str]

    @property
    def unmarked(self) -> list[Marked]:
        return [entry for entry in self.marked if entry.fault]

    @property
    def repeated(self) -> list[list[Marked]]:
        """The scripts that share one student's paper."""
        by_paper = defaultdict(list)
        for entry in self.marked:
            if entry.paper and entry.paper.student:
                by_paper[entry.paper.id].append(entry)
        return [entries for entries in by_paper.values() if entries[1:]]

    def tallies(self) -> Iterator[Tally]:
        for label in self.labels:
            grades = [entry.grades[label] for entry in self.marked if label in entry.grades]
            statuses = Counter(found.status for found in grades)
            mistakes = Counter(" or ".join(found.mistakes) for found in grades if found.mistakes)
            review = statuses["invalid"] + statuses["undecided"]
            yield Tally(
                label, statuses["correct"], statuses["incorrect"], review, mistakes.most_common()
            )


def mark(
    path: Path,
    papers: Sequence[Answers],
    digits: int | None = None,
    assuming: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Marks:
    """Mark a class's file, or a folder of notebooks, against the papers of a key."""
    # A fault in these is none of the key's.
    assumptions(assuming), check_digits(1 if digits is None else digits)
    parts = {label: part for paper in papers for label, part in paper.parts.items()}
    found = (read_notebooks if path.is_dir() else read_class_file)(path, parts)
    register = _Register(papers)
    by_id = {paper.id: paper for paper in papers}

    @cache
    def graded(id: str, label: str, answer: str) -> Grade:
        with located(f"the key, part {label}", SymaggError):
            part = by_id[id].parts[label]
            return grade(answer, part, digits=digits, assuming=assuming) if answer else BLANK

    marked, skipped = [], list(found.skipped)
    for done, script in enumerate(found.scripts):
        if progress:
            progress(done, len(found.scripts))
        paper = script.fault or register.paper_of(script)
        if isinstance(paper, str):
            marked.append(Marked(script, None, {}, paper))
            continue
        grades = {
            label: Grade("undecided", "", script.doubts[label])
            if label in script.doubts
            else graded(paper.id, label, answer)
            for label, answer in script.answers.items()
            if label in paper.parts
        }
        # A row with no name and nothing to read, such as one of units, is no student's.
        if script.details and not any([*script.details, *(g.read_as for g in grades.values())]):
            skipped.append(script.row)
        else:
            marked.append(Marked(script, paper, grades))
    if not marked:
        raise SymaggError(f"{path}: there are no students below the header")
    sat = {entry.paper.id for entry in marked if entry.paper}
    return Marks(
        found.details,
        found.labels,
        tuple(marked),
        missing=tuple(
            k for k, p in parts.items() if p.answer is not None and k not in found.labels
        ),
        skipped=tuple(sorted(skipped)),
        absent=tuple(paper for paper in papers if paper.student and paper.id not in sat),
        suspect={} if papers[0].student else found.suspect,
    )


class _Register:
    """Who was given which paper."""

    def __init__(self, papers: Sequence[Answers]) -> None:
        self.papers = {paper.id: paper for paper in papers}
        self.holders: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for paper in papers:
            for heading, clue in paper.student.clues.items() if paper.student else ():
                self.holders[heading][clue].add(paper.id)

    def paper_of(self, script: Script) -> Answers | str:
        """The one paper that all of a script's details allow, or why there is none."""
        sheet = next(iter(self.papers.values()))
        id = paper_id(script.paper)
        # With one sheet for everyone, only a real id can show that a script is of another.
        if sheet.student is None and not is_paper_id(id):
            return sheet
        if id and id not in self.papers:
            return f"the key has no paper {quoted(script.paper)}"
        allowed = [{id}] if id else []
        for heading, clue in script.student.clues.items():
            if holders := self.holders.get(heading, {}).get(clue):
                allowed.append(holders)
            elif heading in self.holders and heading != "name" and not id:
                return f"nobody on the roster has this {heading}, and no paper id is given"
        if not allowed:
            return "no paper id is given, and the roster has nobody of this name"
        common = set.intersection(*allowed)
        if len(common) == 1:
            return self.papers[common.pop()]
        if common:
            return "several students have this name; give the paper id"
        if id:
            return f"paper {id} was set for {self.papers[id].student}"
        return "the name and the id are those of different students"
