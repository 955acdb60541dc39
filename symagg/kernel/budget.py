"""Limits on work. They count operations, so a verdict never depends on the clock."""

from symagg.errors import LimitError, UndecidedError

MAX_WORK = 40_000_000  # Operations on single terms of polynomials, for one claim.
MAX_TERMS = 2_000_000  # Of one polynomial, before like terms are collected.
MAX_NUMBER_BITS = 1_000_000
MAX_WRITTEN_OUT = 2_000  # Terms of a sum with numeric bounds.
MAX_DEPTH = 120  # Nesting of a claim, with its definitions put in.
MAX_NODES = 100_000  # Size of a claim, with its definitions put in.

STEP = 600  # The cost of a step taken in Python, against one taken inside FLINT.


class UndefinedError(UndecidedError):
    """A term that has no value, or that is not known to have one."""


class Budget:
    """A stock of work."""

    def __init__(self, work: int = MAX_WORK) -> None:
        self.left = work

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise LimitError("it needs more work than the prover's limit allows")


def check_terms(terms: int) -> None:
    """Refuse to write out a polynomial of this many terms."""
    if terms > MAX_TERMS:
        raise LimitError(f"it expands to more than {MAX_TERMS:,} terms")


def check_bits(bits: int, limit: int = MAX_NUMBER_BITS) -> None:
    """Refuse to write out a number of this many bits."""
    if bits > limit:
        raise LimitError(f"it holds a number of more than {limit:,} bits")


def check_size(nodes: int, depth: int) -> None:
    """Refuse a term of this many parts, or this deep."""
    if nodes > MAX_NODES:
        raise LimitError(f"it has more than {MAX_NODES:,} parts")
    if depth > MAX_DEPTH:
        raise LimitError(f"it is nested more than {MAX_DEPTH} deep")
