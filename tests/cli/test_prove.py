import json

import pytest

from tests.cli.running import symagg


def test_it_shows_the_reading_and_then_the_verdict():
    done = symagg("prove", r"\sqrt{w_k^2} = w_k", "--assume", r"w_j \ge 0")
    assert done.status == 0
    assert done.out.index("w_j >= 0 for all j") < done.out.index("proved")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("-x = -x", 0),
        ("x = 2x", 1),
        ("e^{log x} = x", 1),
        ("x = (", 2),
        ("(" * 10_000 + "x" + ")" * 10_000 + " = x", 2),
    ],
    ids=range(5),
)
def test_exit_status(claim, status):
    assert symagg("prove", claim).status == status


def test_json_gives_exact_values_with_their_decimals():
    data = json.loads(symagg("prove", "e^x = x", "--assume", "2x = 1", "--format", "json").out)
    assert (data["schema"], data["status"]) == ("symagg.verdict/1", "wrong")
    example = data["counterexample"]
    assert example["values"]["x"]["exact"] == example["right"]["exact"] == "1/2"
    assert example["left"] == {"exact": "exp(1/2)", "decimal": "1.6487212707001281"}


def test_independence():
    assert symagg("prove", "Cov(X, Y) = 0", "--independent", "X,Y").status == 0
    assert symagg("prove", "Cov(X, Y) = 0").status == 1


GIBBS = (
    r"\sum_j p_j \log(p_j/q_j) \ge 0",
    "--assume",
    r"p, q \in \Delta_M",
    "--assume",
    "p_j, q_j > 0",
)


@pytest.mark.parametrize(
    ("format", "reading", "reason"),
    [
        ("text", "Sums without bounds: j in 1..M", "by the inequality"),
        ("markdown", r"for all $j = 1, \dots, M$", "by the inequality $"),
        ("latex", r"for all $j = 1, \dots, M$", "by the inequality $"),
    ],
)
def test_the_reading_and_the_steps_name_nothing_internal(format, reading, reason):
    out = " ".join(symagg("prove", *GIBBS, "--steps", "--format", format).out.split())
    assert all(words in out for words in (reading, reason, "(1.1) ", "term by term"))
    assert not any(words in out for words in ("Termwise", "-tangent", "floor", "|j|"))


def test_json_gives_the_steps_only_when_asked():
    given = ("prove", "log(1 + x) <= x", "--assume", "x > -1", "--format", "json")
    assert "proof" not in json.loads(symagg(*given).out)
    assert json.loads(symagg(*given, "--steps").out)["proof"] == [
        {
            "number": "1",
            "claim": "log(1 + x) <= x",
            "reason": "by the inequality log(x) <= x - 1, with 1 + x for x",
            "premises": ["x > -1"],
        }
    ]


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (r"\sum_j (a_j - c) = \sum_j a_j - c", "Counterexample: j in 1.."),
        (r"\sum_x (p(x) + 1) = \sum_x p(x)", "x in {"),
    ],
)
def test_a_range_that_was_left_unsaid_is_shown_by_its_letter(claim, words):
    out = " ".join(symagg("prove", claim).out.split())
    assert words in out
    assert not any(made in out for made in ("|j|", "values of x"))


def test_every_choice_about_chance_is_shown():
    out = symagg("prove", "Var(a X/M) = Var(Y)", "--independent", "X,Y").out
    assert all(
        words in out for words in ("Random: X, Y", "or not: M", "Not random: a", "Independent")
    )
