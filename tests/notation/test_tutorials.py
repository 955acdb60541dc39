"""The tutorials' formulas parse to what they mean."""

import pytest

from symagg.documents.readers import read_documents
from symagg.documents.source import formulas
from symagg.notation import names_in, read, read_relations
from symagg.notation.chains import clauses
from symagg.notation.tokens import tokenize
from symagg.terms.printing import text

# Each shape of formula in the tutorials, and its meaning with every operation written out.
MEANINGS = {
    r"R_n(f_1)=(0+1)/2": "R_n(f_1) = (0 + 1)/2",
    r"0(1-q)+2q=2q": "0*(1 - q) + 2*q = 2*q",
    r"(1-q)1+q9=1+8q": "(1 - q)*1 + q*9 = 1 + 8*q",
    r"q(T)=\frac{1}{1+\exp(2/T)}": "q(T) = 1/(1 + exp(2/T))",
    r"T=2/\log 3": "T = 2/log(3)",
    r"4q(1-q)\approx0.4200": "4*q*(1 - q) ≈ 0.4200",
    r"\frac14(1-q)^2+\frac34q^2=\frac{3}{16}": "(1/4)*(1 - q)^2 + (3/4)*q^2 = 3/16",
    r"f_w(x_i)=wa+(1-w)b": "f_w(x_i) = w*a + (1 - w)*b",
    r"w(y-a)^2=w(1-w)(a-b)^2": "w*(y - a)^2 = w*(1 - w)*(a - b)^2",
    r"f_w(x)=\sum_{j=1}^M w_jf_j(x)": r"f_w(x) = \sum_{j=1}^M (w_j*f_j(x))",
    r"\sum_jw_j(a_j-\bar a)^2=\bar a^2": r"\sum_j (w_j*(a_j - \bar{a})^2) = (\bar{a})^2",
    r"R_j=E[(Y-f_j(X))^2]": "R_j = E((Y - f_j(X))^2)",
}


@pytest.mark.parametrize(("formula", "meaning"), MEANINGS.items())
def test_a_formula_means_what_its_explicit_form_does(formula, meaning):
    names = names_in(MEANINGS)
    assert read_relations(formula, names) == read_relations(meaning, names)


def test_a_tuple_is_not_an_interval():
    assert [text(item) for item in read("(0,2)").items] == ["0", "2"]


@pytest.mark.parametrize("name", ["exponential-weights.md", "selection-and-simplex.md"])
def test_every_step_is_read_and_none_is_in_doubt(shared, name):
    """A misread side would make a true step fail, so the checker vouches for the meanings."""
    from symagg.documents import check_document

    (document,) = read_documents([shared / "tutorials" / name])
    rows = (row.tex.text for formula in formulas(document.items) for row in formula.rows)
    signs = sum(len(clause.signs) for row in rows for clause in clauses(tokenize(row, True)))
    steps = check_document(document)
    assert len(steps) >= signs > 60
    others = [step.line for step in steps if step.status not in ("proved", "rounded", "given")]
    assert others == ([18] if name == "exponential-weights.md" else [])  # Its one false claim.
