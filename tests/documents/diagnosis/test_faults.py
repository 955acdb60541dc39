"""Short texts that tempt a false proof, a false alarm or a silent pass.

A case allows the outcomes in `is`, or forbids those in `not`. ‸ stands before the sign that is
judged. Without it, the outcomes are every step's status, and whether a strict check passes.
"""

import json
from pathlib import Path

import pytest

from symagg import SymaggError, check

LINES = Path(__file__).with_name("faults.jsonl").read_text(encoding="utf-8").splitlines()


def outcomes(case, folder):
    before, mark, after = case["text"].partition("‸")
    page = "page" + case.get("suffix", ".md")
    for name, text in {**case.get("beside", {}), page: before + after + "\n"}.items():
        (folder / name).write_text(text, encoding="utf-8")
    try:
        result = check(folder / page, strict=True)
    except SymaggError:
        return {"refused"}
    assert not any(step.code == "crash" for step in result.steps)
    if not mark:
        return {step.status for step in result.steps} | {"passes" if result.ok else "fails"}
    place = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    found = {step.status for step in result.steps if (step.line, step.column) == place}
    return found or {"no step"}


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda c: c["kind"])
def test_the_outcome_is_allowed(case, tmp_path):
    found = outcomes(case, tmp_path)
    assert found & set(case["is"]) if "is" in case else not found & set(case["not"])
