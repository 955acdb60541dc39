"""What the search finds is checked again from nothing, and fails once anything is altered."""

from dataclasses import fields, replace
from functools import cache
from pathlib import Path

import pytest

from symagg import prove
from symagg.kernel import proof
from symagg.kernel.propositions import ANY, Comparison
from symagg.kernel.rules import Certificate, Combine, Lemma, Rising, Termwise
from tests.kernel.building import PLAIN, accepts

LINES = Path(__file__).with_name("claims.txt").read_text(encoding="utf-8").splitlines()
PROVED = [line for line in LINES if line.startswith("proved")]


@cache
def found(line):
    """Each statement, the certificate that the search gave for it, and the proof."""
    _, claim, hypotheses, independent = map(str.strip, [*line.split(" | "), "", ""][:4])
    kept, check = [], proof.StatementPremises.check

    def keeping(setting, search):
        given = []
        result = check(setting, lambda goal: given.append(search(goal)) or given[-1])
        kept.extend([(setting.statement, given[-1], result)] * bool(result))
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(proof.StatementPremises, "check", keeping)
        prove(claim, filter(None, hypotheses.split(";")), independent=filter(None, [independent]))
    return kept


@pytest.mark.parametrize("line", PROVED)
def test_a_certificate_replays_and_proves_nothing_else(line):
    assert found(line)
    for statement, certificate, first in found(line):
        assert proof.check(statement, certificate).conditions == first.conditions
        claim = statement.claim
        denial = replace(statement, claim=claim._replace(signs=ANY - claim.signs))
        assert not accepts(denial, certificate)


def altered(certificate):
    """Copies with a part dropped, or with 1 added to a term that the goal determines."""
    rule, parts = certificate
    if parts:
        yield Certificate(rule, parts[:-1])
    for field in fields(rule):
        value = getattr(rule, field.name)
        if isinstance(rule, Lemma) and field.name == "terms":
            yield Certificate(replace(rule, terms=(value[0] * 2 + 1, *value[1:])), parts)
        elif isinstance(rule, Rising) and field.name == "a":
            yield Certificate(replace(rule, a=value + 1), parts)
        elif isinstance(rule, Termwise):
            *variable, body = value.parts
            yield Certificate(Termwise(value.with_parts(*variable, body + 1)), parts)
        elif isinstance(rule, Combine) and field.name == "part" and value.signs != ANY:
            yield Certificate(replace(rule, part=Comparison(value.gap, ANY - value.signs)), parts)
    for k, part in enumerate(parts):
        yield from (Certificate(rule, (*parts[:k], new, *parts[k + 1 :])) for new in altered(part))


def test_altered_certificates_are_refused():
    proofs = [each for line in PROVED[::3] for each in found(line) if each[1] != PLAIN]
    copies = [(statement, copy) for statement, whole, _ in proofs for copy in altered(whole)]
    assert len(copies) > 100
    assert [copy for statement, copy in copies if accepts(statement, copy)] == []
