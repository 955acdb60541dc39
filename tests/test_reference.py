"""docs/reference.md agrees with the code."""

import inspect
import re

import pytest

import symagg
from symagg.documents.results import STATUS_OF
from tests.conftest import ROOT

_, *PARTS = re.split(r"(?m)^##+ (.*)\n", (ROOT / "docs/reference.md").read_text(encoding="utf-8"))
SECTIONS = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
OWNERS = {"Python names": symagg, "Problem": symagg.Problem, "conformance": symagg.conformance}


def listed(section):
    return dict(re.findall(r"(?m)^[|-] `(\w+)(\(.*?\))?`", SECTIONS[section]))


def bare_signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [inspect.Parameter(each.name, each.kind) for each in parameters if each.name != "self"]
    return str(inspect.Signature(bare))


@pytest.mark.parametrize("section", ["Python names", "conformance"])
def test_every_public_name_is_listed(section):
    assert sorted(listed(section)) == sorted(OWNERS[section].__all__)


@pytest.mark.parametrize("section", OWNERS)
def test_signatures(section):
    shown = {name: signature for name, signature in listed(section).items() if signature}
    assert shown
    assert shown == {name: bare_signature(getattr(OWNERS[section], name)) for name in shown}


def test_every_code_is_listed_with_its_status():
    assert dict(re.findall(r"(?m)^\| `(\S+)` \| `(\w+)`", SECTIONS["Step codes"])) == STATUS_OF
