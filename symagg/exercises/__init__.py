"""Exercises with exact answers, their variants, and the grading of students' answers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symagg.exercises.grading import Grade, grade

__all__ = ["Grade", "grade"]


def __getattr__(name: str) -> Any:
    """The grader loads the prover, which setting a sheet does not need."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("symagg.exercises.grading"), name)
