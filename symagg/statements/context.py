"""What a claim comes with."""

from dataclasses import dataclass

from symagg.terms import Relation


@dataclass(frozen=True)
class Context:
    """The hypotheses of a claim, and what words say about its symbols.

    An index named in `fixed` is a particular one. With `random` left as None, custom picks the
    random symbols among those not `constant`. The names in each `independent` group are mutually
    independent, as are the members of a family.
    """

    hypotheses: tuple[Relation, ...] = ()
    random: frozenset[str] | None = None
    constant: frozenset[str] = frozenset()
    independent: tuple[tuple[str, ...], ...] = ()
    fixed: frozenset[str] = frozenset()
    integers: frozenset[str] = frozenset()  # Besides the indices and the bounds of sums.
    also_random: frozenset[str] = frozenset()  # Besides those that custom picks.
    matrices: frozenset[tuple[str, int, int]] = frozenset()  # Shapes that are wide elsewhere.
    laws: frozenset[str] = frozenset()  # The subscripts of means, such as the q of E_q.
