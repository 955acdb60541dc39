"""The verdicts on small documents, and what a finding says."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symagg import SymaggError, check
from symagg.documents import check_document
from symagg.documents.readers import read_text

CASES = Path(__file__).with_name("cases.md").read_text(encoding="utf-8").split("\n=== ")[1:]
DATA = "Let $y=(0,1)$, $f_1=(0,0)$ and $f_2=(2,2)$, with exponential weights. "


def steps(text, name="chapter.md"):
    return check_document(read_text(text, name))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.partition(" |")[0])
def test_the_verdicts(case):
    title, _, text = case.partition("\n")
    assert [step.status for step in steps(text)] == title.partition("|")[2].split()


def test_a_wrong_step_has_its_place_counterexample_and_slip():
    (step,) = steps("Text.\n\nSo $(a-b)^2 = a^2+2ab+b^2$.")
    assert (step.line, step.column, step.source) == (3, 13, "(a-b)^2 = a^2+2ab+b^2")
    assert "a = " in step.counterexample
    assert step.slip == "the sign of 2a*b is wrong"


def test_a_wrong_rounding_gives_the_right_digits():
    assert steps(r"$1/(1+e^2)\approx0.1129$")[0].value == "0.1192"


@pytest.mark.parametrize(
    ("line", "slip"), [(r"w_2(2)\approx0.7311", "sign is reversed"), ("R_n(f_2)=5", "summed loss")]
)
def test_a_mistake_of_the_field_is_named(line, slip):
    assert slip in steps(f"{DATA}Then ${line}$.")[-1].slip


def test_a_wrong_entry_is_named():
    assert steps(f"{DATA}Then $(R_1,R_2)=(1/2,2)$.")[-1].reason.startswith("for R_2, ")


def test_a_proof_lists_what_it_used():
    step = steps(r"Let $c=2$. Then $\sum_{i=1}^n c x_i = 2n\bar x$.")[-1]
    assert step.used == ("c = 2 (line 1)",)
    assert "mean" in step.conventions[0]


def test_a_theorem_lends_its_hypotheses_to_its_proof():
    text = r"""\begin{theorem}Let $x>0$. Then $|x|+x=2x$.\end{theorem}
    \begin{proof}Indeed $\sqrt{x^2}=x$.\end{proof} So $\sqrt{x^2}=x$."""
    found = [step.status for step in steps(text, "chapter.tex")]
    assert found == ["given", "proved", "proved", "conditional"]


@pytest.mark.parametrize(
    ("verb", "formula", "status", "fails"),
    [
        ("expect-wrong", "1+1=3", "wrong", False),
        ("expect-wrong", "1+1=2", "wrong", True),
        ("skip", "1+1=3", "unchecked", False),
    ],
)
def test_a_directive_covers_the_next_formula_alone(verb, formula, status, fails):
    first, second = steps(f"<!-- symagg: {verb} -->\n${formula}$ and $2+2=5$")
    assert (first.status, first.fails(strict=True)) == (status, fails)
    assert second.fails()


@pytest.mark.parametrize("comment", ["asume x > 0", "let x"])
def test_a_bad_comment_is_refused_by_place(comment):
    with pytest.raises(SymaggError, match=r"chapter\.md:1:"):
        steps(f"<!-- symagg: {comment} -->")


@given(st.integers(1, 30), st.integers(1, 30), st.integers(-2, 2))
def test_an_expansion_is_proved_exactly_when_it_is_right(a, b, error):
    (step,) = steps(f"Expanding, we get $(x+{a})(x+{b}) = x^2+{a + b + error}x+{a * b}$.")
    assert step.status == ("wrong" if error else "proved")


@pytest.mark.parametrize(("name", "line"), [("mse-bnv.md", 32), ("slr-ols.md", 126)])
def test_a_published_erratum_is_found(shared, name, line):
    found = check(shared / "documents" / "errata" / name).steps
    assert min(step.line for step in found if step.status == "wrong") == line


def test_right_pages_raise_no_alarm_and_are_mostly_proved(shared):
    result = check(shared / "documents" / "statproofbook")
    assert not result.counts["wrong"]
    rows = {}
    for step in result.steps:
        row = step.sign.source.text.splitlines()[step.line - 1].strip()
        if row.replace(" ", "").startswith(("&=", r"&\overset")):
            rows.setdefault((step.file, step.line), step.status)
    assert len(rows) == 92
    assert list(rows.values()).count("proved") >= 0.75 * 92


@pytest.mark.parametrize(
    ("name", "line", "claim"),
    [
        (
            "exponential-weights.md",
            24,
            "(1-w)R_n(f_1)+wR_n(f_2) = w_1(T)R_n(f_1)+w_2(T)R_n(f_2)",
        ),
        ("selection-and-simplex.md", 35, r"\hat w_1 \hat w_2 = 0"),
    ],
)
def test_a_claim_refutes_a_slip_in_the_tutorials_words(shared, name, line, claim):
    lines = (shared / "tutorials" / name).read_text(encoding="utf-8").splitlines()
    lines[line - 1] += f" <!-- symagg: claim {claim} -->"
    failures = [step for step in steps("\n".join(lines)) if step.fails(strict=True)]
    in_words = {(18, "wrong")} if name.startswith("exponential") else set()
    assert {(step.line, step.status) for step in failures} == {(line, "wrong")} | in_words
