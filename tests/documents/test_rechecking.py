import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from symagg.documents import check_document, rechecking
from symagg.documents.readers import read_text
from symagg.documents.rechecking import Rechecker, StaleError
from symagg.errors import SymaggError

# Between them, these use every way in which a verdict depends on the text before and after it.
PASSAGES = [
    "Let $c = a + b$.\nThen $c - b = a$.",
    "Let $x = 2$. Then $x^2 = 4$,\nand $x + 1 = 4$.",
    "We have $u = v + 1$, so $u^2 = v^2 + 1$.\nHence $u^2 - 1 = v^2$.",
    "If $z > 0$, then $|z| = z$.\nHence $\\sqrt{z^2} + 1 = z + 1$.",
    "Assume $z > 1$.\nWe have $z > 1$, so $\\sqrt{z^2} = z$.",
    "The function $g(s) = s^2 - 4s$\nis minimised at $s = 2$.",
    "Let $q = 1/3$, so $q \\approx 0.333$.\nThen $3 \\cdot 0.333 = 1$.",
    "Let $y=(0,1)$, $f_1=(0,0)$ and $f_2=(2,2)$.\nThen $R_n(f_2)=5/2$. Candidate 1 is selected.",
    "**Lemma.** For $p > 0$, we have $\\sqrt{p^2} \\le 2p$.\n\n**Proof.** Clear. ∎",
    "Suppose $k > 0$. Then $\\sqrt{k^2} \\le 2k$.",
    "## Another example",
    "Now double $x$. The logarithms are to base 2.",
    "So $\\log e = 1$ and $x = 2$.",
    "<!-- symagg: skip -->",
]
# Each edit replaces one match of a pattern.
EDITS = [
    (r"\d", "3"),
    (r"(?<=[>=] )", "-"),
    (r"[+>]", "<"),
    (r" \+ ", " - "),
    (r"(?<=[a-z] )(?=[a-z])", "quite "),
    (r"(?<=\. )", "É 𝔼. "),
    (r"(?m)^", "\n" * 9),
    (r" (?=\$)", "\n"),
    (r"\n+", " "),
    (r"Let|Assume|If", "So"),
    (r"(?s).", ""),
    (r"(?m)^.*$", ""),
]


def outcome(check, text):
    try:
        steps = check(read_text(text))
    except SymaggError as error:
        return str(error)
    return [{**vars(s), "sign": str(s.sign), "extent": s.extent.text} for s in steps]


@settings(max_examples=30, phases=[Phase.generate])
@given(st.randoms(use_true_random=True))
def test_after_any_edits_the_steps_are_those_of_a_fresh_check(random):
    text, rechecker = "\n\n".join(random.sample(PASSAGES, 3)), Rechecker()
    rechecker.check(read_text(text))
    for _ in range(6):
        inserted = (r"(?<=\n\n)", f"{random.choice(PASSAGES)}\n\n")
        pattern, new = random.choice([*EDITS, *EDITS[:2], inserted])
        if places := list(re.finditer(pattern, text)):
            place = random.choice(places)
            text = text[: place.start()] + new + text[place.end() :]
            assert outcome(rechecker.check, text) == outcome(check_document, text), text


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Let $g(s) = 2s$.\n\n# Next\n\nSo $g(1) = 2$.", "2s", "3s"),
        ("Assume $z > 1$. So $\\sqrt{z^2} = z$.", "> 1", "< -1"),
        ("If $z > 1$, then $z^2 > 0$. Hence $\\sqrt{z^2} = z$.", "> 1", "< -1"),
        ("So $a > b$.\n\nHence $a + 1 > b$.", "So $a > b$", "<!-- symagg: claim a > b -->"),
        ("Let $x = 2$. So $x + 1 = 3$.", "So", "And so, É,"),
    ],
)
def test_an_edit_above_a_step_reaches_it(text, old, new):
    rechecker = Rechecker()
    before, edited = outcome(rechecker.check, text), text.replace(old, new)
    after = outcome(rechecker.check, edited)
    assert after == outcome(check_document, edited)
    assert after[-1] != before[-1]


@pytest.mark.parametrize("passage", PASSAGES)
def test_lines_in_messages_follow_the_text(passage):
    rechecker = Rechecker()
    for text in (
        passage,
        "\n" + passage,
        passage.replace("\n", "\n\n\n"),
        passage.replace("\n", " "),
    ):
        assert outcome(rechecker.check, text) == outcome(check_document, text)


@pytest.fixture
def judged(monkeypatch):
    sources, judge = [], rechecking.judged

    def counted(obligation, ledger):
        sources.append(obligation.link.source)
        return judge(obligation, ledger)

    monkeypatch.setattr(rechecking, "judged", counted)
    return sources


TEXT = """# One
Let $c = a + b$. Then $c - b = a$.

# Two
Let $x = 2$. Then $x^2 = 4$ and $x + 1 = 3$.

# Three
So $c - a = b$.
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("# Two\n", "\n\n# The second\n\n\n", []),
        ("# One\n", "# Nought\n\n# One\n", []),
        ("c - a = b", "c - a = 2b", ["c - a = 2b"]),
        ("x + 1 = 3", "x + 1 = 3 + 0k", ["x = 2", "x^2 = 4", "x + 1 = 3 + 0k"]),
        ("c = a + b", "c = b + a", ["c = b + a", "c - b = a", "c - a = b"]),
        ("x = 2", "x = 3", ["x = 3", "x^2 = 4", "x + 1 = 3"]),
    ],
)
def test_an_edit_has_only_its_own_obligations_judged(judged, old, new, expected):
    rechecker = Rechecker()
    rechecker.check(read_text(TEXT))
    judged.clear()
    rechecker.check(read_text(TEXT.replace(old, new)))
    assert judged == expected


def test_stale_work_stops_and_is_not_lost(judged):
    rechecker = Rechecker()
    with pytest.raises(StaleError):
        rechecker.check(read_text(TEXT), lambda: len(judged) == 2)
    assert len(judged) == 2
    assert len(rechecker.check(read_text(TEXT))) == len(judged) == 6
