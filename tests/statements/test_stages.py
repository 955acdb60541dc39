"""Each stage of the elaborator, on its own."""

import pytest

from symagg.errors import UndecidedError
from symagg.notation import names_in, read_hypotheses, read_relations
from symagg.statements import Context, elaborate
from symagg.statements.families import Families
from symagg.statements.formulas import spelt_out
from symagg.statements.quantifiers import quantified
from symagg.statements.symbols import symbols_of
from symagg.terms.printing import text


def problem(claim, *hypotheses, **options):
    names = names_in([claim, *hypotheses])
    stated = tuple(each for source in hypotheses for each in read_hypotheses(source, names))
    return read_relations(claim, names)[0], Context(stated, **options)


def formulas(*sources):
    claim, context = problem(*sources)
    return spelt_out(claim, context)


def scoped(*sources):
    found = formulas(*sources)
    return quantified(found.claim, list(found.hypotheses), ())


def symbols(*sources, **options):
    found, hypotheses = formulas(*sources), scoped(*sources)
    context = problem(*sources, **options)[1]
    return symbols_of(found, hypotheses, Families(found.claim, hypotheses), context)


def shown(facts, elaboration):
    return [text(elaboration.display.fact(fact)) for fact in facts]


def test_a_simplex_and_a_tuple_are_spelt_out():
    found = formulas("1 = 1", r"w \in \Delta_M", "(0, 1) = y").hypotheses
    assert list(map(text, found))[1:] == ["sum_{j=1}^M w_j = 1", "(0, 1) = y", "y_1 = 0", "y_2 = 1"]


def test_each_hypothesis_has_its_own_witness():
    first, second = formulas("1 = 1", "a_k = 0 for some k", "b_k = 0 for some k").hypotheses
    assert first.left.indices != second.left.indices


def test_two_hypotheses_may_become_one():
    assert len(formulas("1 = 1", r"\sum_j w_j = 1", r"\sum_{j=1}^M w_j = 1").hypotheses) == 1


@pytest.mark.parametrize(
    ("bounds", "borrowed"),
    [("_{k=1}^M", True), (r"_{k \in K}", True), ("_{k=2}^M", False), (r"_{k \in S}", False)],
)
def test_a_sum_borrows_only_an_entire_range(bounds, borrowed):
    unsaid = formulas(rf"\sum_j w_j = \sum{bounds} w_k").unsaid
    assert (bool(unsaid.borrowed), bool(unsaid.unclear)) == (borrowed, not borrowed)


@pytest.mark.parametrize(
    ("sources", "running", "doubtful", "restrictions"),
    [
        (("w_1 = 0", "w_j >= 0"), "j", "", []),
        (("w_1 = 0", "w_t = 0", "t >= t_0"), "t", "", ["t >= t_0"]),
        (("1 = 1", "R_k - R_j <= 0"), "j", "", []),
        (("1 = 1", "R_i <= R_j", "i < j"), "ij", "", ["i < j"]),
        (("1 = 1", "w_k = 1", "sum_j w_j = 1"), "", "k", []),
        (("1 = 1", "r = y_i - x_i"), "", "i", []),
        (("1 = 1", "Cov(X_i, X_j) = 0"), "ij", "", ["i != j"]),
        (("1 = 1", "f(x) = x^2"), "x", "", []),
        (("1 = 1", "f(a) = g(a)"), "", "", []),
    ],
)
def test_which_letters_run(sources, running, doubtful, restrictions):
    first = scoped(*sources)[0]
    assert (first.running, first.doubtful) == (tuple(running), tuple(doubtful))
    assert list(map(text, first.restrictions)) == restrictions


def test_a_family_is_used_as_far_as_its_shifted_indices():
    found = formulas(r"\sum_{t=1}^n (a_{t+1} - a_{t-1}) = 0")
    hull = Families(found.claim, []).at(("a", 0)).hull({"n"}, ())
    assert list(map(text, hull)) == ["0", "n + 1"]


@pytest.mark.parametrize(
    ("sources", "random", "uncertain"),
    [
        (("Var(a X + b) = 1",), "X", ""),
        (("Var(X/M) = 1",), "MX", "M"),
        (("Var(y) = 1", "y > 0"), "y", ""),
        (("E[u X] = u", "E[u] = 0"), "Xu", ""),
        (("E[R_k] = 0", "R_k <= R_j"), "Rk", ""),
        (("E[c] = c",), "", ""),
    ],
)
def test_which_names_are_random(sources, random, uncertain):
    chance = symbols(*sources).chance
    assert (chance.random, chance.uncertain) == (set(random), set(uncertain))


def test_words_may_add_random_names_but_no_count():
    found = symbols(r"\sum_{i=1}^n E[a X_i] = a", also_random=frozenset("anz"))
    assert found.chance.random == {"a", "X"}


def test_counts_and_definitions():
    found = symbols(r"\sum_{i=1}^n q = \sum_{i=1}^m q", "m > -1", "2p = q", "r = r^2")
    assert (found.sorts.counts, list(found.definitions)) == ({"n"}, [("q", 0, 0)])


def test_a_doubt_binds_a_counterexample_and_not_a_proof():
    found = elaborate(*problem("n > 0", r"n \in \mathbb{N}"))
    (statement,) = found.statements
    assert shown(statement.hypotheses, found) == ["n >= 0"]
    assert shown(statement.doubts, found) == ["n >= 1"]


@pytest.mark.parametrize(
    ("sources", "reason"),
    [
        (("w_1 >= 0", "w >= 0"), "w >= 0 may be meant to bear on the claim"),
        (("f(1) >= 0", "f(x) >= 0"), "f(x) >= 0 may be meant at every point"),
        (("x >= 0", r"x \in N"), "it is not known what the set N holds"),
        (("x >= 1", "x >= 0"), ""),
    ],
)
def test_why_no_model_refutes(sources, reason):
    assert elaborate(*problem(*sources)).statements[0].barred == reason


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        (("d/dp (p q) = q", "p = 1 - q"), "ties q to p"),
        (("f(-1) = -1", "f(x) = x", "x >= 0"), "only where x >= 0"),
        ((r"\sum_{k=1}^n a = n a", "a = k^2"), "a may vary with k"),
    ],
)
def test_an_unclear_claim_is_refused_with_its_cause(sources, cause):
    with pytest.raises(UndecidedError, match=cause):
        elaborate(*problem(*sources))
