"""Exercises with exact answers, their variants, and the grading of students' answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symagg.exercises.feedback import Grade
    from symagg.exercises.grading import grade

__all__ = ["Grade", "grade"]


def __getattr__(name: str) -> Any:
    """The grader loads the prover, which setting a sheet does not need."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from symagg.exercises import grading

    return getattr(grading, name)
