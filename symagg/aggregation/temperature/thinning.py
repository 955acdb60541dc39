"""Fewer terms that enclose a curve of thousands, by merging those that weigh least at a rate.

Floats choose which are merged. A merged term holds its members whatever the choice.
"""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np
from flint import fmpq, fmpq_mat

from symagg.aggregation.temperature.curve import RiskTerm

_MANY = 300
# Terms are merged only if their gaps are in the same part of an octave, of so many.
_PARTS = 2


class Thinning:
    def __init__(self, terms: list[RiskTerm]) -> None:
        self._terms = terms
        members: dict[tuple, list[int]] = defaultdict(list)
        for i, term in enumerate(terms if len(terms) >= _MANY else ()):
            members[term.levels, *(int(_PARTS * math.log2(gap)) for gap in term.gaps)].append(i)
        self._helps = 0 < 2 * len(members) <= len(terms)
        if self._helps:
            self._hulls = [_hull([terms[i] for i in alike]) for alike in members.values()]
            self._cluster_of = {i: k for k, alike in enumerate(members.values()) for i in alike}
            masses, self._denominator = fmpq_mat([[t.probability for t in terms]]).numer_denom()
            self._masses = list(map(int, masses.entries()))
            self._log_masses = np.array(list(map(math.log, self._masses)))
            self._log_gaps = np.array([math.log(term.gaps[0]) for term in terms])

    def terms(self, rate: fmpq, share: float) -> list[RiskTerm]:
        """The terms, with those merged that make up about this share of their sum at the rate."""
        if not self._helps:
            return self._terms
        sizes = self._log_masses
        with np.errstate(under="ignore"):
            if rate:
                log_rate = math.log(int(rate.p)) - math.log(int(rate.q))
                sizes = sizes - np.exp(np.minimum(self._log_gaps + log_rate, 700))
            order = np.argsort(sizes)
            totals = np.cumsum(np.exp(sizes[order] - sizes.max()))
        count = int(np.searchsorted(totals, share * totals[-1], side="right"))
        light: dict[int, int] = defaultdict(int)
        for i in order[:count].tolist():
            light[self._cluster_of[i]] += self._masses[i]
        merged = (
            replace(self._hulls[cluster], probability=fmpq(mass, self._denominator))
            for cluster, mass in light.items()
        )
        return [*merged, *(self._terms[i] for i in order[count:].tolist())]


def _hull(terms: list[RiskTerm]) -> RiskTerm:
    """The first term, with gaps and spreads that hold those of all."""
    ends = [(min(gaps), max(gaps)) for gaps in zip(*(term.gaps for term in terms), strict=True)]
    gaps = tuple((low + high) // 2 for low, high in ends)
    return replace(terms[0], gaps=gaps, spreads=tuple((high - low + 1) // 2 for low, high in ends))
