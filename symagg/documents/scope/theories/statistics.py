"""The mean and the spread of a sample."""

from symagg.documents.discourse.tree import Cue
from symagg.documents.scope.theories.aggregation import Aggregation
from symagg.documents.scope.unfolding import Custom
from symagg.kernel.names import named
from symagg.terms import ONE, Big, Call, Pow, Symbol, Term, as_term
from symagg.terms.printing import text

MEAN = "is the mean of the"
_N, _I, _TWO = Symbol("n"), Symbol("i"), as_term(2)


def meaning(term: Term, data: Aggregation) -> Custom | None:
    if isinstance(term, Pow) and term.exponent == _TWO:
        root = meaning(term.base, data)
        squared = root and isinstance(root.body, Call)
        return Custom(root.body.arguments[0], root.description) if squared else None  # type: ignore[union-attr]
    if not isinstance(term, Symbol):
        return None
    name = named(term.name)
    if name.marks[:1] != ("bar",) and name.letter != "s":
        return None
    sample = str(name._replace(marks=name.marks[1:]))
    if name.marks[:1] == ("bar",) and term.indices in ((), (_N,)) and _is_sample(sample, data):
        member, size = Symbol(sample, (_I,)), _size(sample, data)
        return Custom(
            Big("sum", "i", member, ONE, size) / size, f"{text(term)} {MEAN} {text(member)}"
        )
    letters = "".join(name.labels)
    spread = name.letter == "s" and not (name.marks or term.indices or letters[2:])
    stated = any(fact.relation.left == term**2 for fact in data.view.relations if not fact.steps)
    if spread and letters.isalpha() and not stated and Cue.SAMPLE_VARIANCE in data.section.topics:
        first, second = (Symbol(x, (_I,)) - Symbol(f"bar({x})") for x in (letters[0], letters[-1]))
        size = _size(letters[0], data)
        body = Big("sum", "i", first * second, ONE, size) / (size - 1)
        return Custom(
            body if letters[1:] else Call("sqrt", (body,)),
            "sample variances and covariances divide by n - 1",
        )
    return None


def _is_sample(name: str, data: Aggregation) -> bool:
    """Whether a name is a family summed over the observations, and not with weights."""
    symbols = data.section.symbols
    indices = {each.indices for each in symbols if each.name == name and each.indices}
    weighted = any(each.name == "w" and each.indices in indices for each in symbols)
    single = len(_sizes(name, data)) <= 1 and all(len(each) == 1 for each in indices)
    return bool(data.vector(name) or (indices and single and not weighted))


def _sizes(name: str, data: Aggregation) -> set[Term]:
    return {size for family, size in data.section.summed if family == name}


def _size(name: str, data: Aggregation) -> Term:
    sizes = _sizes(name, data)
    if data.size("n"):
        return _N
    usual = Symbol(next((n for n in "nNTm" if n in data.section.indices), "n"))
    return sizes.pop() if len(sizes) == 1 else usual
