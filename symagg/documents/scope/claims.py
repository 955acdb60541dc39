"""A claim in words as relations between numbers, once for each way that it can be read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, permutations, product

from symagg.documents.discourse.claims import (
    Claim,
    ComparisonClaim,
    Heat,
    Measure,
    Method,
    Polarity,
    Quantity,
    Setting,
    Subject,
    Who,
)
from symagg.documents.discourse.tree import Chain
from symagg.documents.scope.facts import Environment, Stated
from symagg.documents.scope.objectives import Shown, objectives, variable_in
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.theories.quantities import (
    Example,
    Mixture,
    NotInScopeError,
    T,
    exact,
)
from symagg.documents.shapes import decimals, is_datum
from symagg.errors import SymaggError
from symagg.terms import ONE, ZERO, Call, Relation, Sign, Term, Tuple, as_term, free_names, walk

MAX_READINGS = 24
MAX_PERMUTED = 4
_LOOSE: dict[Sign, Sign] = {"<": "<=", ">": ">="}
_TRENDS = {1: "rises with T", -1: "falls with T", 0: "does not depend on T"}

Choice = Mapping[Subject, Mixture]
Named = tuple[str, Term]


@dataclass(frozen=True)
class Test:
    """Relations, of which `polarity` says how many hold, and the quantities in them."""

    relations: tuple[Relation, ...]
    polarity: Polarity
    values: tuple[tuple[str, Term | None], ...]


@dataclass(frozen=True)
class Readings:
    """A comparison is right if all its `likely` tests pass, and wrong if no test does."""

    likely: tuple[Test, ...]
    possible: tuple[Test, ...]


@dataclass(frozen=True)
class WordedObligation(Obligation):
    comparisons: tuple[Readings, ...] = ()
    facts: tuple[Stated, ...] = ()
    conventions: tuple[str, ...] = ()
    shaky: bool = False


class Claims:
    """Makes the obligations. A claim about what no formula in scope gives has none."""

    def __init__(self) -> None:
        self.outdated: set[tuple[Stated, ...]] = set()  # Data that words have given anew.

    def obligation(
        self, number: int, chain: Chain, claim: Claim, environment: Environment
    ) -> Iterator[Obligation]:
        with suppress(NotInScopeError, SymaggError):
            example = Example(environment)
            reader = _Reader(example, claim.setting, environment)
            found = tuple(map(reader.readings, claim.comparisons))
            if any(map(_gives_other_data, claim.comparisons, found)):
                self.outdated.add(example.facts)
            if example.facts not in self.outdated:
                first, used = found[0].likely[0].relations[:1], tuple(reader.conventions)
                yield WordedObligation(
                    number, chain, 0, first, environment,
                    comparisons=found, facts=example.facts, conventions=used,
                    shaky=claim.setting.shaky,
                )  # fmt: skip


def of_extreme(
    number: int, chain: Chain, environment: Environment, shown: Shown
) -> Iterator[Obligation]:
    """ "The minimum is 3" is a step only where a function of one variable has been shown."""
    said = chain.optimum
    if said and said.value and not said.loose and (variable := variable_in(said, shown)):
        found = objectives(said, variable, shown, chain.links[0].sign.line)
        if any(each.sure for each in found[:1]) and variable not in walk(said.value):
            stated = (Relation(variable, "=", said.value),)
            yield Obligation(number, chain, 0, stated, environment, shown=tuple(shown))


def _gives_other_data(comparison: ComparisonClaim, readings: Readings) -> bool:
    """ "Candidate 1 predicts 3" may open another example."""
    own = comparison.left[0]
    pairs = (each for test in readings.likely for each in test.relations)
    stated = own.measure is Measure.PREDICTION and not isinstance(own.subject, Method)
    return stated and any(exact(each.left) != exact(each.right) for each in pairs)


class _Reader:
    def __init__(self, example: Example, setting: Setting, environment: Environment) -> None:
        self.example, self.setting, self.environment = example, setting, environment
        self.conventions = dict.fromkeys(["the risk is the mean squared error"] * bool(example.y))

    def readings(self, comparison: ComparisonClaim) -> Readings:
        setting, sides = self.setting, (*comparison.left, *comparison.right)
        quantities = [each for each in sides if isinstance(each, Quantity)]
        if comparison.slope and setting.heat not in (Heat.RISING, Heat.FALLING):
            raise NotInScopeError
        limit = setting.heat in (Heat.ZERO, Heat.INFINITE)
        if (comparison.limit and not limit) or (limit and comparison.sign != "="):
            raise NotInScopeError  # What holds near a limit need not hold in it.
        if quantities[0].measure is Measure.TEMPERATURE:
            return self._of_temperature(comparison)
        if setting.heat is Heat.EVERY or comparison.slope:
            self.setting = replace(setting, heat=T)
        try:
            subjects = [s for q in quantities for s in (q.subject, _weighting(q)) if s]
            options = {s: self._options(s, subjects) for s in subjects if _has_options(s)}
            likely = self._tests(comparison, {s: own for s, (own, _) in options.items()}, setting)
            wider = self._tests(comparison, {s: a + b for s, (a, b) in options.items()}, setting)
        finally:
            self.setting = setting
        turned = (each for test in wider for each in _permuted(comparison, test))
        return Readings(tuple(likely), (*wider, *turned))

    def _options(
        self, subject: Subject, named: list[Subject]
    ) -> tuple[list[Mixture], list[Mixture]]:
        """What a subject is likely to be, and what else it could be."""
        example, setting = self.example, self.setting
        if not isinstance(subject, Method):
            ties = example.extreme(least=subject is Who.BEST)
            return [Mixture("", example.vertex(j)) for j in ties], []
        methods, rivals = [subject], []
        if subject is Method.MEANT:
            methods = [m for m in Method if m in setting.focus and m not in named]
            rivals = [m for m in Method if m in setting.rivals and m not in named]
        likely = [each for method in methods for each in example.mixtures(method, setting)]
        if not likely:
            raise NotInScopeError
        self.conventions |= dict.fromkeys(each.convention for each in likely if each.convention)
        others: list[Mixture] = []
        for method, ways in product([*methods, *rivals], (example.mixtures, example.variants)):
            with suppress(NotInScopeError):
                others += ways(method, setting)
        return likely, [each for each in dict.fromkeys(others) if each not in likely]

    def _tests(
        self, comparison: ComparisonClaim, options: dict[Subject, list[Mixture]], setting: Setting
    ) -> list[Test]:
        found = []
        for number, chosen in enumerate(product(*options.values())):
            if number > MAX_READINGS:
                raise NotInScopeError
            choice = dict(zip(options, chosen, strict=True))
            if comparison.slope:
                found.append(self._of_slope(comparison, choice, setting.heat is Heat.FALLING))
                continue
            found.append(self._test(comparison, choice))
            if comparison.superlative:
                found.append(self._test(replace(comparison, sign=_LOOSE[comparison.sign]), choice))
        return found

    def _of_temperature(self, comparison: ComparisonClaim) -> Readings:
        if Method.HEATED in self.setting.barred or len(comparison.right) != 1:
            raise NotInScopeError
        value = comparison.right[0]
        if not isinstance(value, Term) or may_be_listed(value, comparison.sign, self.environment):
            raise NotInScopeError
        best = self.example.best_temperature()
        relation = Relation(best, comparison.sign, value)
        test = Test((relation,), comparison.polarity, (("the best temperature", best),))
        return Readings((test,), (test,))

    def _of_slope(self, comparison: ComparisonClaim, choice: Choice, falling: bool) -> Test:
        slopes: list[tuple[str, int]] = []
        for each in comparison.left:
            method = _weighting(each) or each.subject
            if method not in choice or choice[method] != self.example.heated(T):
                raise NotInScopeError
            if each.measure is Measure.WEIGHT:
                for j in self._candidates(each.subject, choice, ()):
                    slopes.append((f"the weight on candidate {j + 1}", self.example.slope(j)))
            elif each.measure is Measure.RISK:
                slopes.append(("the risk of the aggregate", self.example.slope(None)))
            else:
                raise NotInScopeError
        signs = (as_term(-sign if falling else sign) for _, sign in slopes)
        relations = tuple(Relation(sign, comparison.sign, ZERO) for sign in signs)
        told = tuple((f"{name} {_TRENDS[sign]}", None) for name, sign in slopes)
        return Test(relations, comparison.polarity, told)

    def _test(self, comparison: ComparisonClaim, choice: Choice) -> Test:
        left = [each for q in comparison.left for each in self._values(q, choice, ())]
        own = [
            j
            for q in comparison.left
            if not isinstance(q.subject, Method)
            for j in self._candidates(q.subject, choice, ())
        ]
        right = [
            each
            for q in comparison.right
            if isinstance(q, Quantity)
            for each in self._values(q, choice, own)
        ]
        stated = [each for each in comparison.right if isinstance(each, Term)]
        pairs = _pairs(comparison, left, right, stated)
        relations = tuple(r for a, b in pairs for r in _related(a, b, comparison))
        if comparison.polarity is not Polarity.ALL and any(map(free_names, relations)):
            raise NotInScopeError  # Not at every T, or at none?
        return Test(relations, comparison.polarity, tuple(dict.fromkeys(left + right)))

    def _candidates(self, subject: Subject, choice: Choice, own: Sequence[int]) -> list[int]:
        """The candidates that a subject names, beside its `own` on the left of a comparison."""
        every = list(range(self.example.count))
        if subject in (Who.BEST, Who.WORST):
            return [choice[subject].weights.index(ONE)]
        if subject in (Who.OTHER, Who.REST):
            every = [j for j in every if j not in own]
            if len(own) != 1 or (subject is Who.OTHER and every[1:]):
                raise NotInScopeError
        elif subject is Who.ANY and len(own) == 1:
            every.remove(own[0])
        elif subject is Who.LAST:
            return every[-1:]
        elif isinstance(subject, int):
            if subject - 1 not in every:
                raise NotInScopeError
            return [subject - 1]
        return every

    def _values(self, quantity: Quantity, choice: Choice, own: Sequence[int]) -> Iterator[Named]:
        example, subject = self.example, quantity.subject
        if method := _weighting(quantity):
            mixture = choice[method]
            for j in self._candidates(subject, choice, own):
                yield f"the weight of {mixture.name} on candidate {j + 1}", mixture.weights[j]
            return
        if isinstance(subject, Method):
            mixtures = [choice[subject]]
        else:
            named = self._candidates(subject, choice, own)
            mixtures = [Mixture(f"candidate {j + 1}", example.vertex(j)) for j in named]
        for each in mixtures:
            if quantity.measure is Measure.PREDICTION:
                yield f"the prediction of {each.name}", Tuple(example.predictions(each.weights))
            elif quantity.measure in (Measure.RISK, Measure.LOSS):
                yield f"the risk of {each.name}", example.risk(each.weights)
            else:
                raise NotInScopeError


def may_be_listed(value: Term, sign: Sign, environment: Environment) -> bool:
    """Whether a best temperature may only be the best of those that the text has tried."""
    round_figure = is_datum(value) and all((each.places or 0) < 2 for each in decimals(value))
    return round_figure and sign == "=" and "T" in environment.known


def _has_options(subject: Subject) -> bool:
    return isinstance(subject, Method) or subject in (Who.BEST, Who.WORST)


def _weighting(quantity: Quantity) -> Subject | None:
    """The method whose weight a quantity is, if it is a weight."""
    if quantity.measure is not Measure.WEIGHT:
        return None
    own = quantity.subject if isinstance(quantity.subject, Method) else None
    return own or quantity.under or Method.MEANT


def _pairs(
    comparison: ComparisonClaim, left: list[Named], right: list[Named], stated: list[Term]
) -> list[tuple[Term, Term]]:
    first, values = comparison.left[0], [value for _, value in left]
    whole = first.measure is Measure.WEIGHT and isinstance(first.subject, Method)
    if stated and first.measure is not Measure.PREDICTION and isinstance(stated[0], Tuple):
        stated = [*stated[0].items, *stated[1:]]
    if first.measure is Measure.LOSS and (stated or comparison.margin or comparison.factor != ONE):
        raise NotInScopeError
    if not comparison.right:
        pairs = [] if comparison.margin and values[2:] else list(pairwise(values))
    elif stated[1:]:
        pairs = list(zip(values, stated, strict=True)) if len(values) == len(stated) else []
    elif whole or first.subject is Who.ANY or set(dict(left)) & set(dict(right)):
        pairs = []
    else:
        pairs = list(product(values, stated or [value for _, value in right]))
    if not pairs:
        raise NotInScopeError
    return pairs


def _related(left: Term, right: Term, comparison: ComparisonClaim) -> Iterator[Relation]:
    sign, margin = comparison.sign, comparison.margin
    if isinstance(left, Tuple):
        items = right.items if isinstance(right, Tuple) else (right,) * len(left.items)
        if (
            len(items) != len(left.items)
            or sign not in "=~"
            or comparison.polarity is not Polarity.ALL
        ):
            raise NotInScopeError
        yield from (Relation(a, sign, b) for a, b in zip(left.items, items, strict=True))
    elif isinstance(right, Tuple) or (comparison.factor != ONE and right == ZERO):
        raise NotInScopeError
    elif margin is not None and sign == "=":
        yield Relation(exact(Call("abs", (left - right,))), "=", margin)
    elif margin is not None:
        yield Relation(exact(left - right if sign == ">" else right - left), "=", margin)
    elif comparison.factor != ONE:
        yield Relation(exact(left / right), sign, comparison.factor)
    else:
        yield Relation(left, sign, right)


def _permuted(comparison: ComparisonClaim, test: Test) -> Iterator[Test]:
    """ "The risks are 1 and 2" need not give them in order."""
    unnamed = comparison.left[0].subject is Who.EACH and not comparison.ordered
    if unnamed and 1 < len(comparison.right) == len(test.relations) <= MAX_PERMUTED:
        for order in permutations(each.right for each in test.relations):
            pairs = zip(test.relations, order, strict=True)
            yield replace(test, relations=tuple(replace(r, right=value) for r, value in pairs))
