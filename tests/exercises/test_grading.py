import subprocess
import sys
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symagg import Problem, SymaggError, T, grade
from symagg.exercises import sets

R = sympy.Rational
Q = 1 / (1 + sympy.exp(2))
Q_OF_T = 1 / (1 + sympy.exp(2 / T))
BEST = 2 / sympy.log(3)
PAIR = (R(2, 3), R(1, 3))

CORRECT = {
    Q: [
        *("e^{-2}/(1+e^{-2})", "(1-tanh(1))/2", "1/(1+e^2)", "1/(1 + E**2)", "1/(1+e²)"),
        *(r"\frac{1}{1+e^{2}}", r"$\dfrac{1}{1+\exp(2)}$", r"\(\frac1{1+\mathrm{e}^2}\)"),
        *(r"\boxed{\frac{1}{e^2+1}}", "=1/(1+EXP(2))", "1/(1+np.exp(2))", "1 - 1/(1+e^-2)"),
        *("e^(-9/4)/(e^(-1/4)+e^(-9/4))", "exp(-1)/(2cosh(1))", "(e^2-1)/(e^4-1)"),
        *("0.1192", "0.119", ".119", "0.11920", "0.119202922", " 0.1192. ", "+0.1192", "'0.1192"),
        *("0,1192", "0{,}1192", "11.92%", "11,9 %", r"11.92\%", "1.192e-1", "1.19E-01"),
        *(r"1.192 \times 10^{-1}", "1.19 x 10^-1", "0.1192...", r"0.1192\ldots"),
        *("q = 0.1192", "q≈0.119", r"w_2(4) \approx 0.1192", "q = w_2 = 1/(1+e^2) = 0.12"),
        *("1/(1+7.389) = 0.1192", "about 0.119", "Answer: 0.119", "~0.119", r"\text{q} = 0.119"),
        *("The weight is 0.1192", r"q = \boxed{0.1192}", r"\hat{w}_2 = 0.1192", "０.１１９"),
    ],
    (R(1, 2), R(1, 2)): ["w1 = w2 = 1/2", "1/2 each", "both are 0.5", "f1: 0.5, f2: 0.5,"],
    1 - Q: ["sigmoid(2)", r"\sigma(2)", "0·881", "**0.881**", "0.881 (3 s.f.)", "q(T=4) = 0.881"],
    Q / 2: [r"\sigma(-2)/2", "0.0596 to 3 sig figs", "1/(2+2e^2) (≈0.06)", "1/(2+2e^2), i.e. 0.06"],
    (R(1, 2), R(5, 2)): ["0,5,2,5", "R₂ = 5⁄2, R₁ = 1⁄2"],
    BEST: ["2/ln 3", "1/log(sqrt(3))", "T = 4/log(9)", "T* = 1.82", r"T^* = -2/\ln(1/3)"],
    R(1, 4): ["0.25", "2/8", "25%", "¼", "2^-2", "0.250000", r"\frac14", "0,25", "sqrt(1/16)"],
    R(2, 3): ["0.667", "0.6666...", "66.7%", r"0.\overline{6}", "0.(6)", r"0.\dot6", str(2 / 3)],
    R(5, 2): ["2 1/2", "2½", r"2\frac{1}{2}", "2.5"],
    R(5, 16): ["0.313", "0.312"],
    R(-1, 3): ["-0.333", "−1/3", "-33.3%", "- 0,333"],
    R(2469, 2): ["1234.5", "1230", "1,234.5", "1,235", "1.23e3", "1 234,5", "1.234,5"],
    R(9996, 10000): ["1.00", "1.000", "0.9996"],
    R(4199, 10000): ["0.420", "0.42"],
    1 - sympy.IndexedBase("w")[1]: ["1 - w_1", "-w1 + 1"],
    R(0): ["0", "0.0", "-0", "1 - 1", "zero"],
    sympy.oo: ["inf", r"\infty", "T = ∞", r"T \to \infty", "Infinity"],
    sympy.exp(-1000): ["5.08e-435"],
    Q_OF_T: ["1/(1+exp(2/T))", "q(T) = e^{-2/t}/(1+e^{-2/t})", "(1 - tanh(1/T))/2"],
    sympy.exp(-5 / (2 * T)): ["e^{-5/2T}", "e^{-5 / 2 T}"],
    PAIR: [
        *("(2/3, 1/3)", "2/3,1/3", "[0.667, 0.333]", "2/3; 1/3", "2/3 and 1/3", "2/3 1/3"),
        *("(0,667; 0,333)", "0,667, 0,333", "0.667,0.333", "66.7%, 33.3%", "(2, 1)/3"),
        *("w = (2/3, 1/3)", "w_2 = 1/3, w_1 = 2/3", "(w1, w2) = (2/3, 1/3) ≈ (0.67, 0.33)"),
        *(r"\hat w = \left(\frac23,\;\frac13\right)^\top", r"\frac13(2,1)", "w1=0,667 w2=0,333"),
        *(r"\begin{pmatrix} 2/3 \\ 1/3 \end{pmatrix}", "w_1 = 2/3\nw_2 = 1/3", "2 / 3 , 1 / 3"),
        *("(w_2, w_1) = (1/3, 2/3)", "w[1] = 1/3, w[0] = 2/3", "<2/3, 1/3>", "c(2/3, 1/3)"),
        "candidate 2: 1/3; candidate 1: 2/3",
    ],
    (R(1), R(0)): ["1,0", "(1,0)", "1, 0"],
}
INCORRECT = {
    Q: [
        *("0.1193", "0.12", "0.120", "0.11900", "0.1", "0", "1/(1+e^-2)", "11.92", "-0.1192"),
        *("1/(1+2.718^2)", "149/1250", "1/(1+e^2) + 10^-100", "1/(1+e^2) + e^(-10^9)", "inf"),
        *("0.8808 = 0.1192", "0.1192, 0.8808", "1/(1+e^(2/T))", "1/(1+e^2) = 0.1193"),
    ],
    BEST: ["2/log(2)", "2/log_10(3)", "1.8", "2/1.0986"],
    R(2, 3): ["0.666", "0.67", "0.6666", "0.666666666666000", "0." + "6" * 20],
    R(4208, 10000): ["0.42", "0.42...", "42%", "0.420"],
    R(996, 1000): ["1", "1.00", "1.0"],
    R(1234): ["1200", "1235", "1233.9"],
    R(0): ["0.0001", "1e-300"],
    R(1, 2): ["(0,5)", "0.499"],
    sympy.exp(-(10**9)): ["0", "0.000", "1e-400"],
    Q_OF_T: ["1/(1+exp(-2/T))", "1/(1+exp(2T))", "0.1192", "1/(1+exp(2/T)) + (T - 3/7)"],
    PAIR: [
        "w_1 = w_2 = 2/3",
        "(1/3, 2/3)",
        "2/3",
        "(2/3, 1/3, 0)",
        "(0.67, 0.33)",
        "w_2 = 2/3, w_1 = 1/3",
        "w₂ = 2/3, w₁ = 1/3",
        "(w_2, w_1) = (2/3, 1/3)",
    ],
}
INVALID = [
    *("1/(1+", '__import__("os")', "", "  ", "?", "I do not know", "x", "1/0", "log(-1)", "nan"),
    *("0.1192 or 0.8808", "q < 1", "q != 0.1192", "q =", "2027-01-02 00:00:00", "2-Jan", "\0"),
    *("9^9^9^9", "(10^9)!", "1e999999999", "(" * 500 + "1" + ")" * 500, "1+" * 5000 + "1"),
    *("q is not 0.1192", "not 0.1192", r"\input{/etc/passwd}"),
]


def cases(table):
    return [(answer, value) for value, answers in table.items() for answer in answers]


@pytest.mark.parametrize(("answer", "expected"), cases(CORRECT))
def test_correct(answer, expected):
    assert grade(answer, expected).status == "correct"


@pytest.mark.parametrize(("answer", "expected"), cases(INCORRECT))
def test_incorrect(answer, expected):
    assert grade(answer, expected).status == "incorrect"


@pytest.mark.parametrize("answer", INVALID, ids=lambda answer: ascii(answer[:20]))
def test_invalid(answer):
    assert grade(answer, Q).status == "invalid"


@pytest.mark.parametrize(
    "answer",
    [
        "exp(exp(exp(exp(10))))",
        r"\sum_{k=1}^{10^9} 1/k",
        "(1+e+pi)^100000",
        "sqrt(10^999+7)",
        "(1+T)^5000 (2+T)^5000",
        "sin(10^1000)",
    ],
)
def test_costly_answers_end_and_are_not_correct(answer):
    assert {grade(answer, Q).status, grade(answer, Q_OF_T).status}.isdisjoint({"correct"})


@given(st.text("0123456789.,;()[]{}^_=%/*+- \\eETqx$…", max_size=14), st.sampled_from([Q, PAIR]))
def test_any_text_gets_a_grade_that_prints(answer, expected):
    found = grade(answer, expected)
    assert str(found).startswith(found.status)


@given(st.fractions(-(10**4), 10**4, max_denominator=10**6).filter(bool), st.integers(3, 12))
def test_a_proper_rounding_is_correct_and_two_units_off_is_not(value, digits):
    near = Context(digits, ROUND_HALF_UP).divide(value.numerator, value.denominator)
    unit = Decimal(1).scaleb(near.adjusted() + 1 - digits)
    assert grade(f"{near.quantize(unit):e}", value).status == "correct"
    assert grade(f"{near + 2 * unit:e}", value).status == "incorrect"


@given(st.integers(1, 120), st.integers(-600, 600), st.integers(-4, 2), st.integers(3, 5))
def test_a_short_decimal_is_correct_only_if_zeros_make_it_the_rounding(short, off, power, digits):
    typed = Decimal(short).scaleb(power)
    value = typed * (1 + Decimal(off).scaleb(-digits - 2))
    roundings = {Context(digits, rule).plus(value) for rule in (ROUND_HALF_UP, ROUND_HALF_DOWN)}
    assert (grade(f"{typed:f}", value, digits=digits).status == "correct") == (typed in roundings)


def test_a_float_stands_for_the_numbers_that_it_cannot_be_told_from():
    statuses = [grade(answer, 1 / 3).status for answer in ("1/3", "0.333", "0.334", "2/7")]
    assert statuses == ["undecided", "correct", "incorrect", "incorrect"]
    assert grade(str(2 / 3), R(2, 3), digits=16).status == "incorrect"


@pytest.mark.parametrize("answer", ["w1 = 2/3, w1 = 1/3", "w_2 = 2/3, 1/3"])
def test_labels_that_leave_the_order_open_are_not_guessed_at(answer):
    assert grade(answer, PAIR).status == "invalid"


def test_more_or_fewer_digits_can_be_asked_for():
    assert grade("0.12", Q, digits=2).status == "correct"
    assert "5 significant" in grade("0.1193", R(11929, 10**5), digits=5).reason


@pytest.mark.parametrize("expected", [Fraction(1, 4), 0.25, "1/4", sympy.Float(0.25), [R(1, 4)]])
@pytest.mark.parametrize("answer", [0.25, Fraction(1, 4), R(1, 4), "1/4"])
def test_values_of_any_type(answer, expected):
    assert grade(answer, expected).status == "correct"


@pytest.mark.parametrize("expected", ["1/(", "1/0", None, (), sympy.I, sympy.nan])
def test_a_fault_in_the_expected_answer_is_not_the_students(expected):
    with pytest.raises(SymaggError, match="expected answer"):
        grade("1", expected)


def test_a_number_without_a_closed_form():
    temperature = Problem([0], [[1], [-2], [5]]).best_temperature().temperature
    assert grade("4.478", temperature).status == "correct"
    assert grade("4.479", temperature).status == "incorrect"
    assert grade("2/log(3)", temperature).status == "incorrect"


def test_the_reading_is_shown():
    assert grade("q = 11,92%", Q).read_as == "0.1192"
    assert grade(r"\frac{2}{3}; .333", PAIR).read_as == "(2/3, 0.333)"


@pytest.fixture(scope="module")
def parts():
    return {label: part for exercise in sets.standard() for label, part in exercise.labelled()}


@pytest.mark.parametrize(
    ("label", "answer", "mistake"),
    [
        ("2a", "1/(1+e^-2)", "reversed-sign"),
        ("2a", "0.881", "swapped-weights"),
        ("2a", "exp(-9/4)", "unnormalized"),
        ("2a", "1/(1+e^32)", "inverse-temperature"),
        ("2b", "1.9536", "average-risk"),
        ("1a", "(1, 5)", "summed-loss"),
        ("4b", "exp(-3/T)", "reversed-sign"),
        ("6a", "w R1 + (1-w) R2", "average-risk"),
        ("9c", "1/3, 2/3", "swapped-weights"),
    ],
)
def test_a_known_mistake_is_named(parts, label, answer, mistake):
    found = grade(answer, parts[label])
    assert found.status == "incorrect"
    assert mistake in found.mistakes


@pytest.mark.parametrize("answer", ["0.1193", "0.12", "0.5", "1"])
def test_no_mistake_is_invented(parts, answer):
    assert grade(answer, parts["2a"]).mistakes == ()


@pytest.mark.parametrize(
    ("label", "status", "answers"),
    [
        ("9b", "correct", ["1", "f_1", "$f_{1}$", "Candidate 1.", "the first", "f₁, as 1/3 < 2/3"]),
        ("9b", "incorrect", ["2", "F2", "tie", "f1 and f2"]),
        ("9b", "invalid", ["3", "maybe", "not 1", "1 or 2", "1.5"]),
        ("9b", "invalid", ["f2 has risk 2/3, so f1", "f1 (or f2)", "f1, f2 tie"]),
        ("10b", "correct", ["Tie", "both", "f_1, f_2", "they tie", "It is a tie", "either one"]),
        ("5c", "correct", ["Yes", "y", "TRUE", "yes, because 0.25 < 0.5", "Answer: yes"]),
        ("5c", "incorrect", ["No."]),
        ("6a", "correct", ["R(w) = wR_1 + (1-w)R_2 - w(1-w)S", "r2 + w(r1 - r2 - s) + s w^2"]),
        ("8a", "correct", ["n", "N"]),
        ("14a", "undecided", ["Vertices lie in the simplex."]),
    ],
)
def test_words_and_formulas_in_their_exercises(parts, label, status, answers):
    assert [grade(answer, parts[label]).status for answer in answers] == [status] * len(answers)


def test_grading_text_does_not_load_sympy():
    code = "import sys, symagg; symagg.grade('.25', '1/4'); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
