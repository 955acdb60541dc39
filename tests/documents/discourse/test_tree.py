"""From a document's stream to sections of blocks, whose formulas have roles."""

import pytest

from symagg.documents.discourse.blocks import sections
from symagg.documents.discourse.tree import Genre, Role, Sense, Trait
from symagg.documents.readers import read_text
from symagg.terms import Opaque, Symbol, walk
from symagg.terms.printing import text


def sentences(source):
    blocks = (block for section in sections(read_text(source)) for block in section.blocks)
    return [sentence for block in blocks for sentence in block.sentences]


def chains(source):
    return [chain for sentence in sentences(source) for chain in sentence.chains]


@pytest.mark.parametrize(
    ("source", "role"),
    [
        ("We know $a=b$.", Role.PLAIN),
        ("Let $a=b$.", Role.SUPPOSED),
        ("Define $a=b$.", Role.DEFINED),
        ("Hence $a=b$.", Role.DEDUCED),
        ("When $a=b$, it stops.", Role.PASSING),
        ("Solve $a=b$.", Role.SOLVED),
        ("It is not true that $a=b$.", Role.DENIED),
        ("The number of mistakes is $a=b$.", Role.PLAIN),
        ("Its regret is at most $a=b$.", Role.PLAIN),
        ("Each gets a share, and these are scaled by $a=b$.", Role.PLAIN),
        ("Then the weight there is the best one: $a=b$.", Role.DEDUCED),
    ],
)
def test_words_give_a_formula_its_role(source, role):
    assert [chain.role for chain in chains(source)] == [role]


def test_a_denial_covers_its_list():
    found = chains("If $a>0$ (but not $a=1$ and $b=1$), it peaks.")
    assert [chain.role for chain in found[1:]] == [Role.DENIED] * 2


def test_a_condition_comes_before_the_formula_that_it_follows():
    assert [chain.source for chain in chains("So $a=b$ when $c=1$.")] == ["c = 1", "a = b"]


def test_a_range_of_an_index_becomes_part_of_its_formula():
    _, chain = chains(r"Let $w_j=0$ for $j \ne k$.")
    assert [text(each.left) for each in chain.restrictions] == ["j"]


def test_rows_continue_a_chain():
    (chain,) = chains(r"$$\begin{aligned} a &= b \\ &\le c \end{aligned}$$")
    assert [link.source for link in chain.links] == ["a = b", r"b \le c"]


def test_an_unread_part_is_opaque_and_the_rest_is_read():
    (chain,) = chains(r"$2 \oint g(t)\,dt + c = d$")
    parts = list(walk(chain.sides[0]))
    assert chain.links[0].form is Sense.COMPARISON
    assert Symbol("c") in parts
    assert sum(isinstance(part, Opaque) for part in parts) == 1


def test_a_theorem_holds_its_proof():
    (section,) = sections(read_text("**Theorem.** $a=a$.\n\n**Proof.** Clear. ∎\n\nMore."))
    (theorem,) = (block for block in section.blocks if block.kind is Genre.THEOREM)
    assert theorem.blocks[-1].kind is Genre.PROOF


def test_each_subject_has_its_own_description():
    found = sentences("Let $F$ be a random variable, and let $y$ be a constant.")
    said = {(each.trait, *map(text, each.terms)) for s in found for each in s.descriptions}
    assert {(Trait.RANDOM, "F"), (Trait.CONSTANT, "y")} <= said
    assert (Trait.RANDOM, "y") not in said
