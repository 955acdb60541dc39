"""A case, as an implementation receives it, and the convention that the implementation declares."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from symagg.conformance.values import MINUS_INFINITY
from symagg.errors import SymaggError

EXPONENTIAL = ("exponential_weights", "online_weights")
SQUARED = (*EXPONENTIAL, "selection", "least_squares", "aggregate_risk")
LOGITS = ("softmax", "log_softmax", "logsumexp")
# The procedures that take one array, and its name.
ARRAYS = dict.fromkeys(LOGITS, "logits") | {
    "simplex_projection": "point",
    "stacking": "log_likelihoods",
}
PROCEDURES = (*SQUARED, *ARRAYS)
FROM_RISKS = ("exponential_weights", "selection")

FLAGS = {
    "tutorial": "A worked example, small enough to check by hand.",
    "probe": "Chosen so that the common mistakes all give different answers.",
    "random": "Fixed pseudo-random data.",
    "long": "Hundreds of observations, so that errors accumulate.",
    "large": "Large enough to meet a cap on rows, candidates, steps or size. Not expanded.",
    "decimal": "Decimals that no double holds exactly, so that sums round.",
    "prior": "The prior is not uniform.",
    "zero-prior": "A candidate has prior weight 0, and must get weight 0.",
    "tie": "The best value is shared, before any rescaling.",
    "near-tie": "The two best values differ in a late digit.",
    "underflow": "The plain exponential is below the smallest float for every candidate.",
    "overflow": "Plain exponentials overflow, so only a shift by the largest is safe.",
    "recovery": "A weight falls below the smallest double, and must come back.",
    "tiny-weight": "A true weight is tiny, and not zero.",
    "hot": "The temperature is so high that the weights are close to the prior.",
    "one-candidate": "M = 1.",
    "one-observation": "n = 1.",
    "wide": "There are more candidates than observations.",
    "boundary": "The optimum gives some candidates weight 0.",
    "collinear": "Candidates are linearly dependent, or nearly so.",
    "zero-risk": "A candidate or a mixture fits exactly.",
    "uneven": "The candidates' errors differ in size by orders of magnitude.",
    "extreme": "Beyond what careful code usually handles. Run in the strict tier only.",
    "risks-only": "Given as risks, with no data. Run only for code that starts from risks.",
    "scale": "The data are multiplied by a power of ten, and any temperature to match.",
    "offset": "One large number is added to all the data.",
    "permutation": "The candidates are in another order.",
    "duplicate": "One or two candidates appear twice.",
    "constant-row": "At one more observation, all candidates do equally badly.",
    "row-offsets": "Each row of log-likelihoods has its own large number added.",
    "masked": "A candidate is ruled out by minus infinity, or by -1e9 in its place.",
}


def chosen(name: str, value: Any, choices: Collection[Any]) -> Any:
    """The value of an option, which must be one of its choices."""
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        raise SymaggError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")
    return value


def procedure_named(name: object) -> str:
    spelled = name.lower().replace("-", "_") if isinstance(name, str) else name
    return chosen("the procedure", spelled, PROCEDURES)


@dataclass(frozen=True)
class Convention:
    """What an implementation declares about itself."""

    parameter: str = "temperature"
    loss: str = "mean"
    prior: bool = True
    starts_from: str = "data"
    ties: str = "any"
    dtype: str = "float64"

    def __post_init__(self) -> None:
        chosen("parameter", self.parameter, ("temperature", "learning_rate"))
        chosen("loss", self.loss, ("mean", "sum"))
        chosen("prior", self.prior, (True, False))
        chosen("starts_from", self.starts_from, ("data", "risks"))
        chosen("ties", self.ties, ("any", "first", "shared"))
        chosen("dtype", self.dtype, ("float64", "float32"))

    @classmethod
    def declared(cls, procedure: str, **declarations: Any) -> Convention:
        """The procedure's usual convention, but for what is declared. None declares nothing."""
        for name in declarations:
            chosen("a convention", name, CONVENTIONS)
        # NumPy's own spellings of a width, np.float32 and np.dtype("float32"), will do.
        if isinstance(dtype := declarations.get("dtype"), np.dtype | type):
            declarations["dtype"] = getattr(dtype, "__name__", str(dtype))
        usual = cls(loss="sum" if procedure == "online_weights" else "mean")
        convention = replace(usual, **{k: v for k, v in declarations.items() if v is not None})
        if convention.starts_from == "risks" and procedure not in FROM_RISKS:
            raise SymaggError(f"{procedure} needs the data, so it cannot start from risks")
        return convention


CONVENTIONS = tuple(item.name for item in fields(Convention))


@dataclass(frozen=True, eq=False)
class Case:
    """One input. Its arrays have the declared `dtype`, and the answer is exact for those floats.

    `predictions` is n × M. `risks` holds the candidates' mean squared errors, correctly rounded.
    A case of risks alone has no `y` or `predictions`; only `aggregate_risk` has `weights`.
    The procedures that take one array have only `logits`, `point` or the n × M `log_likelihoods`.
    """

    procedure: str
    id: str
    y: Any = None
    predictions: Any = None
    risks: Any = None
    temperature: float = 1.0
    learning_rate: float = 1.0
    prior: Any = None
    weights: Any = None
    flags: tuple[str, ...] = ()
    convention: Convention = field(default=Convention(), repr=False)
    logits: Any = None
    point: Any = None
    log_likelihoods: Any = None

    @property
    def n(self) -> int:
        """The number of observations; 1 where there are none."""
        rows = self.y if self.log_likelihoods is None else self.log_likelihoods
        return 1 if rows is None else len(rows)

    @property
    def count(self) -> int:
        """The number of candidates."""
        return getattr(self, ARRAYS.get(self.procedure, "prior")).shape[-1]

    def inputs(self) -> dict[str, Any]:
        """What the procedure takes under the declared convention, as JSON holds it."""
        names = ["y", "predictions", "risks", "weights", *ARRAYS.values()]
        if self.procedure in EXPONENTIAL:
            names += [self.convention.parameter, "prior"]
        values = {name: getattr(self, name) for name in names}
        return {name: _listed(np.asarray(v)) for name, v in values.items() if v is not None}

    def arrays(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def copy(self) -> Case:
        """The case with arrays of its own, which an implementation is free to overwrite."""
        return replace(self, **{name: array.copy() for name, array in self.arrays().items()})

    def as_type(self, dtype: str) -> Case:
        """The case with every number rounded to a width."""
        with np.errstate(over="ignore"):
            arrays = {name: a.astype(dtype, copy=False) for name, a in self.arrays().items()}
            temperature, rate = np.array([self.temperature, self.learning_rate], dtype).tolist()
        return replace(self, temperature=temperature, learning_rate=rate, **arrays)


def _listed(array: np.ndarray) -> Any:
    masked = np.isneginf(array)
    return (
        np.where(masked, MINUS_INFINITY, array.astype(object)) if masked.any() else array
    ).tolist()
