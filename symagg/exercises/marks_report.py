"""The marks of a class, as reports."""

from collections.abc import Iterator
from dataclasses import asdict
from fractions import Fraction

from symagg.exercises.feedback import Grade
from symagg.exercises.marking import Marked, Marks, Tally
from symagg.exercises.parts import points_number
from symagg.render.plain import abridged
from symagg.render.report import (
    Block,
    Items,
    Numeral,
    Paragraph,
    Report,
    ReportHeading,
    ReportTable,
    Text,
)

COMMONEST = 3
MOST_LISTED = 10


def marks_report(marks: Marks) -> Report:
    """Each student's total, every answer that is not correct, and how each part went."""
    totals = ReportTable(_summary_header(marks), [_summary(marks, entry) for entry in marks.marked])
    notes: list[Text] = [
        f"{_name(entry)}, {label}: {_comment(grade)}"
        for entry in marks.marked
        for label, grade in entry.grades.items()
        if grade.status != "correct"
    ]
    blocks: list[Block] = [totals, Items(notes)] if notes else [totals]
    blocks += [*map(Paragraph, omissions(marks)), ReportHeading("Parts"), parts_table(marks)]
    data = {
        "schema": "symagg.marks/1",
        "details": marks.details,
        "out_of": points_number(max(entry.out_of for entry in marks.marked)),
        "missing": marks.missing,
        "skipped": marks.skipped,
        "notes": [*omissions(marks)],
        "students": lambda: [_script_data(entry) for entry in marks.marked if not entry.fault],
        "unmarked": [{**_who(entry), "reason": entry.fault} for entry in marks.unmarked],
        "absent": [{"paper": paper.id, "student": str(paper.student)} for paper in marks.absent],
        "parts": {tally.label: _tally_data(tally) for tally in marks.tallies()},
    }
    return Report("Marks", blocks, data)


def marks_table(marks: Marks) -> Report:
    """One row for each student. A mark that a person must give is left empty."""
    labels = marks.labels
    header = [*_summary_header(marks), *labels, *(f"{label} feedback" for label in labels)]
    rows = [
        [
            *_summary(marks, entry),
            *(_points(entry.points(label)) for label in labels),
            *(_comment(entry.grades[label]) if label in entry.grades else "" for label in labels),
        ]
        for entry in marks.marked
    ]
    return Report("Marks", [ReportTable(header, rows)])


def parts_table(marks: Marks) -> ReportTable:
    """Each part's success rate, among the answers that were decided, and its commonest mistakes."""
    rows: list[list[Text]] = [
        [
            tally.label,
            *(tally.correct, tally.incorrect, tally.to_review),
            ""
            if (rate := _rate(tally)) is None
            else Numeral(f"{int(100 * rate + Fraction(1, 2))}"),
            ", ".join(f"{name} ({count})" for name, count in tally.mistakes[:COMMONEST]),
        ]
        for tally in marks.tallies()
    ]
    header = ["part", "correct", "incorrect", "to review", "success %", "commonest mistakes"]
    return ReportTable(header, rows)


def omissions(marks: Marks) -> Iterator[str]:
    """Notes on what was not marked, or was marked twice."""
    for entry in marks.unmarked:
        yield f"{_place(marks, entry)} is not marked: {entry.fault}."
    for row, reason in marks.suspect.items():
        yield f"Row {row} is marked, but may be no student's: {reason}."
    for entries in marks.repeated:
        places = "; ".join(_place(marks, entry) for entry in entries)
        yield f"One student's paper is marked more than once: {places}"
    if absent := ", ".join(str(paper.student) for paper in marks.absent):
        yield f"Nothing is marked for these students: {absent}"
    if parts := abridged(marks.missing, MOST_LISTED):
        yield f"The file has no column for these parts, so they are not counted: {parts}"
    if (skipped := abridged(marks.skipped, MOST_LISTED)) and isinstance(marks.skipped[0], int):
        yield f"These rows hold totals or headings, so they are not marked: {skipped}"
    elif skipped:
        yield f"These files are no notebooks, so they are not marked: {skipped}"


def _names_owners(marks: Marks) -> bool:
    """A notebook's name need not say whose it is, so the key does."""
    return marks.details == ("file",) and any(e.paper and e.paper.student for e in marks.marked)


def _summary_header(marks: Marks) -> list[Text]:
    owner = ["student"] * _names_owners(marks)
    return [*(marks.details or ["row"]), *owner, "total", "out of", "to review"]


def _summary(marks: Marks, entry: Marked) -> list[Text]:
    who: list[Text] = [*entry.script.details] or [entry.script.row]
    who += [str(entry.paper.student) if entry.paper else ""] * _names_owners(marks)
    if entry.fault:
        return [*who, "", "", "not marked"]
    return [*who, _points(entry.total), _points(entry.out_of), " ".join(entry.to_review)]


def _points(points: Fraction | None) -> Text:
    return "" if points is None else Numeral(str(points_number(points)))


def _name(entry: Marked) -> str:
    return " ".join(filter(None, entry.script.details)) or f"Row {entry.script.row}"


def _place(marks: Marks, entry: Marked) -> str:
    in_table = marks.details != ("file",) and any(entry.script.details)
    return f"Row {entry.script.row} ({_name(entry)})" if in_table else _name(entry)


def _comment(grade: Grade) -> str:
    mistakes = f" ({' or '.join(grade.mistakes)})" if grade.mistakes else ""
    reading = f", read as {grade.read_as}" if grade.read_as else ""
    return f"{grade.status}{mistakes}{reading}. {grade.reason}"


def _rate(tally: Tally) -> Fraction | None:
    decided = tally.correct + tally.incorrect
    return Fraction(tally.correct, decided) if decided else None


def _tally_data(tally: Tally) -> dict[str, object]:
    rate = _rate(tally)
    counts = {"correct": tally.correct, "incorrect": tally.incorrect, "to_review": tally.to_review}
    success = None if rate is None else float(rate)
    return {**counts, "success": success, "mistakes": dict(tally.mistakes)}


def _who(entry: Marked) -> dict[str, object]:
    return {"row": entry.script.row, "details": entry.script.details}


def _script_data(entry: Marked) -> dict[str, object]:
    parts = {}
    for label, grade in entry.grades.items():
        points = entry.points(label)
        earned = None if points is None else points_number(points)
        parts[label] = {"answer": entry.script.answers[label], **asdict(grade), "points": earned}
    paper = entry.paper.id if entry.paper and entry.paper.student else None
    return {**_who(entry), "paper": paper, "total": points_number(entry.total), "parts": parts}
