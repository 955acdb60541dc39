"""Exact answers and checked derivations for the mathematics of combining predictions.

Names load on first use, so that `import symagg` costs nothing.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symagg import display, presentation

if TYPE_CHECKING:
    from symagg import conformance
    from symagg.aggregation.problem import Problem
    from symagg.aggregation.weights import T, exponential_weights
    from symagg.claims import prove
    from symagg.documents import check
    from symagg.errors import LimitError, SymaggError, UndecidedError
    from symagg.exercises import grade
    from symagg.files import load

__version__ = "0.1.0"

display.Displayed.presenter = presentation

__all__ = [
    "LimitError",
    "Problem",
    "SymaggError",
    "T",
    "UndecidedError",
    "check",
    "conformance",
    "exponential_weights",
    "grade",
    "load",
    "prove",
]

_HOMES = {
    "LimitError": "errors",
    "Problem": "aggregation.problem",
    "SymaggError": "errors",
    "T": "aggregation.weights",
    "UndecidedError": "errors",
    "check": "documents",
    "exponential_weights": "aggregation.weights",
    "grade": "exercises",
    "load": "files",
    "prove": "claims",
}


def __getattr__(name: str) -> Any:
    if name == "conformance":
        return import_module("symagg.conformance")
    if name not in _HOMES:
        raise AttributeError(f"module 'symagg' has no attribute {name!r}")
    return getattr(import_module(f"symagg.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
