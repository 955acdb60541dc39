"""The code of each finding, and what a bug in one step costs."""

import pytest

from symagg.documents import check_document
from symagg.documents.diagnosis import steps
from symagg.documents.discourse import lexicon, sentences
from symagg.documents.discourse import links as linking
from symagg.documents.readers import read_text
from symagg.documents.scope import links
from tests.cli.running import symagg


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("So $(a+b)^2 = a^2+2ab+b^2$.", "identity"),
        ("Let $c = 2a$. So $c^2 = 4a^2$.", "follows"),
        (r"So $2/3 \approx 0.67$.", "rounding"),
        ("So $(a-b)^2 = a^2+2ab+b^2$.", "counterexample"),
        ("So $3 + 4 = 8$.", "wrong-value"),
        (r"So $\sqrt{x^2} = x$.", "condition"),
        ("So $c = a + b$. So $2c = 2a + 2b$.", "inherited"),
        ("So $c = a + b$.", "missing-context"),
        (r"So $\oint t\,dt = 1/2$.", "notation"),
        (r"So $2\int g(t)\,dt - \int g(t)\,dt = \int g(t)\,dt$.", "identity"),
        ("It is false that $1 = 2$.", "denied"),
    ],
)
def test_a_step_has_its_code(text, code):
    assert check_document(read_text(text))[-1].code == code


@pytest.mark.parametrize(
    ("stage", "name"),
    [(sentences, "runs_of"), (lexicon, "_with_wide_sums"), (linking, "comparison")],
)
def test_a_bug_in_discourse_costs_only_its_formula(stage, name, monkeypatch):
    real = getattr(stage, name)

    def faulty(first, *rest):
        shown = first.span.text if name == "runs_of" else repr(first)
        return 1 / 0 if "77" in shown or "'>'" in shown else real(first, *rest)

    monkeypatch.setattr(stage, name, faulty)
    text = "Let $c = 2$. So $77 > 1$ and $2c = 4$.\n\n| a |\n|-|\n| $77 > 2$ |\n\nSo $c^2 = 5$."
    codes = [step.code for step in check_document(read_text(text))]
    assert codes == ["data", "crash", "follows", "crash", "wrong-value"]


def test_a_tower_of_definitions_is_not_written_out():
    levels = (f"Let $a_{{{k + 1}}} = a_{{{k}}}^2 + 1$." for k in range(22))
    text = " ".join(levels) + " Then $a_{22} - 1 = a_{21}^2$."
    assert check_document(read_text(text))[-1].status == "proved"


@pytest.mark.parametrize(("stage", "name"), [(steps, "diagnose"), (links, "laid_down")])
def test_a_bug_costs_one_step_and_ends_with_status_3(stage, name, monkeypatch, tmp_path):
    real, calls = getattr(stage, name), []

    def faulty(*arguments):
        calls.append(arguments)
        return 1 / 0 if len(calls) == 1 else real(*arguments)

    monkeypatch.setattr(stage, name, faulty)
    for page in ("a.md", "b.md"):
        (tmp_path / page).write_text("So $1 + 1 = 2$. So $2 + 2 = 4$.", encoding="utf-8")
    run = symagg("check", tmp_path, "--format", "json")
    assert [step["code"] for step in run.json["steps"]] == [
        "crash",
        *["identity"] * 3,
    ]
    assert run.status == 3
