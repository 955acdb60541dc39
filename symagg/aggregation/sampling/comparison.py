"""The expected risks of several procedures, as the sample size grows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy

from symagg.aggregation.data import Exprs, is_sequence
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.q_aggregation import has_uneven_prior
from symagg.aggregation.result import AggregationResult
from symagg.aggregation.sampling.distribution import Progress, Sampling, prepared
from symagg.aggregation.sampling.expected_temperature import check_curve
from symagg.aggregation.sampling.limits import check_work, read_size
from symagg.aggregation.sampling.population import Population
from symagg.aggregation.sampling.procedures import PROCEDURES, Procedure, find
from symagg.errors import LimitError, SymaggError, UndecidedError, quoted

# Over all procedures and sizes together.
MAX_COMPARED_SAMPLES = 2_000_000


@dataclass(frozen=True)
class RiskSeries:
    """One procedure's expected risk at each size, with the best temperatures if it took them."""

    title: str
    options: dict[str, sympy.Expr]
    expected_risks: Exprs
    temperatures: Exprs | None


@dataclass(frozen=True, eq=False)
class ProcedureComparison(AggregationResult):
    """`expected_risks` maps each procedure's name to its expected risk at each of the `sizes`."""

    population: Population
    sizes: tuple[int, ...]
    series: dict[str, RiskSeries]

    @property
    def expected_risks(self) -> dict[str, Exprs]:
        return {name: one.expected_risks for name, one in self.series.items()}


def compare(
    problem: Dataset,
    sizes: Any,
    procedures: Any = None,
    *,
    symmetric: bool = False,
    progress: Progress | None = None,
    **options: object,
) -> ProcedureComparison:
    """`procedures` lists names and functions, or maps a name of one's choice to each.

    An option goes to the procedures that have it. Given no temperature, exponential weights
    take the best one at each size.
    """
    population = Population(problem)
    ns = tuple(sorted({read_size(n) for n in (sizes if is_sequence(sizes) else [sizes])}))
    chosen = _usual(problem, options) if procedures is None else _chosen(procedures, symmetric)
    if not ns or not chosen:
        raise SymaggError("a comparison needs at least one sample size and one procedure")
    if unused := sorted(options.keys() - {key for p in chosen.values() for key in p.options}):
        raise SymaggError(f"none of these procedures has the option {quoted(unused[0])}")

    def run(name: str, n: int) -> Sampling:
        own = {key: value for key, value in options.items() if key in chosen[name].options}
        return prepared(population, n, name, chosen[name], own)

    # The largest size comes first, so that a refusal is immediate and names it.
    for name in chosen:
        if run(name, ns[-1]).leaves_temperature_free:
            check_curve(population, ns[-1])
    counts = {(name, n): check_work(population, n, chosen[name]) for name in chosen for n in ns}
    if (total := sum(counts.values())) > MAX_COMPARED_SAMPLES:
        raise LimitError(
            f"the comparison has {total:,} samples in all, "
            f"past the limit of {MAX_COMPARED_SAMPLES:,}"
        )
    series, done = {}, 0
    for name, procedure in chosen.items():
        points = []
        for n in ns:
            points.append(_point(last := run(name, n)))
            done += counts[name, n]
            if progress:
                progress(done, total)
        risks, temperatures = zip(*points, strict=True)
        best = temperatures if last.leaves_temperature_free else None
        series[name] = RiskSeries(procedure.title, last.options, risks, best)
    return ProcedureComparison(population, ns, series)


def _usual(problem: Dataset, options: Mapping[str, object]) -> dict[str, Procedure]:
    """The procedures that go by counts, and need no temperature that was not given."""

    def lacks_temperature(procedure: Procedure) -> bool:
        if "temperature" in options or "temperature" not in procedure.options:
            return False
        return procedure.options["temperature"] is not None or has_uneven_prior(problem)

    return {name: p for name, p in PROCEDURES.items() if not (p.ordered or lacks_temperature(p))}


def _chosen(procedures: Any, symmetric: bool) -> dict[str, Procedure]:
    if isinstance(procedures, Mapping):
        return {
            str(name): _titled(str(name), given, symmetric) for name, given in procedures.items()
        }
    listed = procedures if is_sequence(procedures) else [procedures]
    found = [find(given, symmetric and callable(given)) for given in listed]
    if len(dict(found)) < len(found):
        raise SymaggError("two of the procedures have the same name; list each once, or use a dict")
    return dict(found)


def _titled(name: str, given: Any, symmetric: bool) -> Procedure:
    return replace(find(given, symmetric and callable(given))[1], title=name)


def _point(result: Sampling) -> tuple[sympy.Expr, sympy.Expr | None]:
    if not result.leaves_temperature_free:
        return result.expected_risk, None
    best = result.best_temperature()
    if best.attained is None:
        raise UndecidedError(f"the best temperature at n = {result.n} is undecided: {best.reason}")
    return best.risk, best.temperature
