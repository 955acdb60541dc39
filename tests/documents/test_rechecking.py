import pytest
from hypothesis import given, settings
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
PIECES = ["\n", "\n\n", "\n" * 9, " ", "1", "2", "-", "+", "x", "$", "not ", "Suppose ", "é"]
EDITS = st.tuples(st.integers(0, 99), st.integers(0, 2), st.sampled_from(["", *PIECES, *PASSAGES]))


def outcome(check, text):
    try:
        steps = check(read_text(text))
    except SymaggError as error:
        return str(error)
    return [{**vars(s), "sign": str(s.sign), "extent": s.extent.text} for s in steps]


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(PASSAGES), min_size=2, max_size=5),
    st.lists(EDITS, min_size=3, max_size=5),
)
def test_after_any_edits_the_steps_are_those_of_a_fresh_check(passages, edits):
    text, rechecker = "\n\n".join(passages), Rechecker()
    rechecker.check(read_text(text))
    for percent, removed, added in edits:
        at = len(text) * percent // 100
        if added in PASSAGES or "\n" in added:
            at, removed, added = text.rfind("\n", 0, at) + 1, 0, added + "\n" * (added in PASSAGES)
        text = text[:at] + added + text[at + removed :]
        assert outcome(lambda d: rechecker.check(d).steps, text) == outcome(check_document, text)


@pytest.mark.parametrize("passage", PASSAGES)
def test_lines_in_messages_follow_the_text(passage):
    rechecker = Rechecker()
    for text in (
        passage,
        "\n" + passage,
        passage.replace("\n", "\n\n\n"),
        passage.replace("\n", " "),
    ):
        assert outcome(lambda d: rechecker.check(d).steps, text) == outcome(check_document, text)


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
    assert len(rechecker.check(read_text(TEXT)).steps) == len(judged) == 6
