"""The suites as JSON, with the answers and tolerances that judge a program without Python."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from typing import Any

import numpy as np

from symagg.conformance.case import FLAGS
from symagg.conformance.plan import Plan
from symagg.conformance.procedures.answer import Answer
from symagg.conformance.tiers import Tier

SCHEMA = "symagg.vectors/1"
DIGITS = 20


def schema_text() -> str:
    """The JSON Schema of the vectors."""
    return files("symagg.conformance").joinpath("vectors.schema.json").read_text(encoding="utf-8")


def vectors_text(plans: Sequence[Plan]) -> str:
    """The JSON document, with one case to a line so that it compares well."""
    head = json.dumps({"schema": SCHEMA, "tier": plans[0].tier.name, "flags": FLAGS}, indent=2)
    suites = ",\n".join(map(_suite_text, plans))
    return head.removesuffix("\n}") + f',\n  "suites": [\n{suites}\n  ]\n}}\n'


def _suite_text(plan: Plan) -> str:
    first = plan.answers[0].case
    head = json.dumps({"procedure": first.procedure, "convention": asdict(first.convention)})
    lines = (
        json.dumps(_vector(answer, plan.tier), separators=(",", ":"), allow_nan=False)
        for answer in plan.answers
    )
    return f'    {head[:-1]}, "cases": [\n' + ",\n".join(lines) + "\n    ]}"


def _vector(answer: Answer, tier: Tier) -> dict[str, Any]:
    case = answer.case
    return {
        "id": case.id,
        "flags": case.flags,
        "input": case.inputs(),
        "expected": answer.expected(tier, DIGITS),
        "tolerance": {
            name: value if name == "feasibility" else _rounded_up(value)
            for name, value in answer.tolerance(tier).items()
        },
    }


def _rounded_up(value: Any) -> Any:
    """Two digits of a tolerance are plenty, and do not depend on the last bit of a logarithm."""
    if isinstance(value, np.ndarray):
        return [_rounded_up(item) for item in value]
    return float(f"{1.0503 * value:.1e}")
