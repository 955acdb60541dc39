"""Whether a wedge joins two statements, or is the lesser of two numbers. So too with a vee."""

from collections.abc import Iterator, Sequence

from symagg.notation.token import CLOSING, OPENING, Token, outermost

EVENT_LETTERS = frozenset("ABCDEFGH")
_OF_NUMBERS = {"∧": "min", "∨": "max"}
_OF_SETS = {"∩": r"\cap", "∪": r"\cup", "∖": r"\setminus"}
_OF_STATEMENTS = {"∧": "and", "∩": "and", "∨": "or", "∪": "or", "∖": "but not"}
_ENDS = ("CONNECTIVE", "COMMA", "GIVEN", "WORDS", "STOP", "GAP", "ARROW")


def with_connectives(tokens: Sequence[Token]) -> list[Token]:
    """Between statements each is a word. Outside brackets, an operation on sets is not read."""
    found = list(tokens)
    for k, (token, outer) in enumerate(outermost(tokens)):
        if token.kind != "CONNECTIVE":
            continue
        if [each.kind for each in tokens[k + 1 : k + 2]] == ["SUBSCRIPT"]:
            kind, text = "BIG", "any" if token.text in "∨∪" else "all"
        elif token.text in _OF_SETS and outer:
            kind, text = "UNKNOWN", _OF_SETS[token.text]
        elif token.text in _OF_SETS or (_states(tokens, k, -1) and _states(tokens, k, 1)):
            kind, text = "WORDS", _OF_STATEMENTS[token.text]
        else:
            kind, text = "INFIX", _OF_NUMBERS[token.text]
        found[k] = token._replace(kind=kind, text=text)
    return found


def _states(tokens: Sequence[Token], position: int, step: int) -> bool:
    """Whether what stands on one side of a connective is a relation or names an event."""
    beside = list(_operand(tokens, position, step))[::step]
    letters = [token.text for token in beside if token.kind == "NAME"]
    whole = beside[1:-1] if sum(outer for _, outer in outermost(beside)) == 1 else beside
    related = any(outer and token.kind == "RELATION" for token, outer in outermost(whole))
    named = bool(letters) and letters[0] in EVENT_LETTERS and beside[-1].text != ")"
    return related or named or not beside


def _operand(tokens: Sequence[Token], position: int, step: int) -> Iterator[Token]:
    """The tokens on one side, nearest first."""
    depth = 0
    for k in range(position + step, len(tokens) if step > 0 else -1, step):
        token = tokens[k]
        depth += step * ((token.kind in OPENING) - (token.kind in CLOSING))
        if depth < 0 or (not depth and token.kind in _ENDS):
            return
        yield token
