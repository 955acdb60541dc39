"""The lemmas in `lemmas.toml`, as facts about symbols that may stand for any term."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from symagg.errors import UndecidedError
from symagg.kernel.propositions import Fact
from symagg.kernel.terms import Sort
from symagg.notation import read_relations
from symagg.statements.translation import Translator, Vocabulary
from symagg.terms import ONE, Relation, Symbol


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("lemmas.toml").read_text(encoding="utf-8"))


def as_written(name: str) -> Relation:
    return read_relations(table()[name]["holds"])[0]


@cache
def lemma(name: str) -> Fact:
    if name not in table():
        raise UndecidedError(f"there is no lemma called {name}")
    entry, real = table()[name], Sort(random=True)
    shapes = {(letter, 0, 0): (Symbol("n"), ONE) for letter in entry.get("vectors", ())}
    sorts = dict.fromkeys("jmn", Sort(numbers="integer"))
    sorts |= dict.fromkeys(entry.get("fixed", ()), Sort())
    translator = Translator(Vocabulary(lambda key: sorts.get(key[0], real), shapes=shapes))
    texts = [entry["holds"], *entry.get("given", ())]
    holds, *given = (translator.comparisons(read_relations(each)[0])[0] for each in texts)
    return Fact(holds, (), tuple(given))
