"""Text as tokens. What changes only the look is removed here, and nothing else is.

An unknown command becomes a token that the grammar refuses, so that the other sides of a
chain can still be read.
"""

import re
import unicodedata

from symagg.errors import LimitError
from symagg.notation import delimiters, fonts
from symagg.notation import vocabulary as words
from symagg.notation.letters import split_letters
from symagg.notation.refusal import MAX_LENGTH, limit_nesting
from symagg.notation.scanner import ALPHANUMERIC, Scanner
from symagg.notation.token import Token

_NUMBER = r"(?:[0-9]{1,3}(?:(?:\{,\}|\\,)[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+"
_REST = r"|(?P<letters>[A-Za-z]+)|\\[A-Za-z]+|\\.|\.\.\.|<=>|:=|=:|[<>=]=|=>|->|\*\*|"
_LATEX = re.compile(rf"(?P<number>(?:{_NUMBER})(?:\s*(?:\\,)?\\?%)?){_REST}!=|\S", re.S)
_TYPED = re.compile(rf"(?P<number>(?:{_NUMBER})(?:[eE][-+]?[0-9]+)?%?){_REST}!=|\S", re.S)
_MARK = re.compile(r"\s*(\{\s*)?([*']|\\(?:ast|star|dagger|prime|circ)(?![a-zA-Z]))")
_MARKS = {"'": "'", r"\prime": "'", r"\dagger": "dagger", r"\circ": "circ"}
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+|[₀-₉ᵢⱼₖₙ]+")
_BLANK = re.compile(r"\s*\{(?:\s|\\[!,;])*\}")
_SCRIPT = re.compile(r"\s*[_^']")
_LONE_SIGN = re.compile(r"\+(?![\w(.])|-(?=\s*(?:[-+=})]|$))")
_QUANTIFIER = re.compile(r"for\s+(?:all|any|every|each|some)\b")
_OPERAND_AHEAD = re.compile(r"\s+(?!\\(?:[lg]eq?|neq?|cdot|times|right)\b)[\w\\(|]")
_FACTORIALS = re.compile(r"(?<!\\)!(?!=)|Gamma|prod|^\s*[0-9]+!=[0-9]")
_DIMENSION = re.compile(r"\s*-?[\d.]+\s*(?:mu|pt|em|ex|mm|cm)")
_ROW_SPACE = re.compile(r"\[\s*-?[\d.]+\s*(?:pt|em|ex|mm|cm)\s*\]")
_REPEATING = re.compile(
    r"([0-9]{1,20})\.([0-9]{0,20})\\(?:overline|bar|dot)\s*(?:\{([0-9]{1,20})\}|([0-9]))"
)
_RANGE = re.compile(r"_\{\s*[a-z]\s*=[^{}]*\}\s*\^")


def tokenize(text: str, latex: bool | None = None) -> list[Token]:
    """The tokens of a formula. Unless told, a text with a backslash or a brace is LaTeX."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"the formula is longer than {MAX_LENGTH:,} characters")
    scanner = _Tokenizer(text, bool(re.search(r"[\\{]", text)) if latex is None else latex)
    while scanner.step():
        pass
    return scanner.tokens


class _Tokenizer(Scanner):
    def __init__(self, text: str, latex: bool) -> None:
        super().__init__(text, latex)
        self.pattern = _LATEX if latex else _TYPED
        self.alone = set(re.findall(r"(?<![A-Za-z])[A-Za-z](?![\w(])", text))
        self.alone -= set(re.findall(r"([A-Za-z])[01](?![0-9.])", text))  # b0 is no product.

    def step(self) -> bool:
        """Read one token, or one command with its arguments."""
        match = self.pattern.search(self.text, self.position)
        if match is None:
            self.position = len(self.text)
            return False
        start, self.position = match.span()
        self.depth += 1
        limit_nesting(self.depth - 1, start)
        if repeating := match.lastgroup == "number" and _REPEATING.match(self.text, start):
            self.repeating(repeating)
        elif match.lastgroup == "number":
            self.emit("NUMBER", re.sub(r"\{,\}|\\,|[\\\s]", "", match[0]), start)
        elif match.lastgroup == "letters":
            self.letters(match[0], start)
        elif match[0] == "!=" and self.is_factorial(start):
            self.position -= 1
            self.command("!", start)
        else:
            self.command(match[0], start)
        self.depth -= 1
        return True

    def repeating(self, decimal: re.Match[str]) -> None:
        """A decimal with a bar over its period, as the fraction that it is."""
        head, period = decimal[1] + decimal[2], decimal[3] or decimal[4]
        above, below = int(head + period) - int(head), "9" * len(period) + "0" * len(decimal[2])
        self.position = decimal.end()
        self.respell(rf"(\frac{{{above}}}{{{below}}})", decimal.start())

    def letters(self, run: str, start: int) -> None:
        if quantifier := _QUANTIFIER.match(self.text, start):
            self.position = quantifier.end()
            self.emit("WORDS", " ".join(quantifier[0].split()), start)
            return
        if self.is_connective(run, start):
            self.emit("RELATION" if run == "in" else "WORDS", run, start)
            return
        for kind, name, length in split_letters(run, self.latex, self.peeks_bracket()):
            self.tokens.append(Token(kind, name, start, start + length))
            start += length
        digits = ALPHANUMERIC.match(self.text, self.position)
        last = self.tokens[-1]
        if digits and not self.latex and last.kind == "NAME" and last.text not in self.alone:
            self.emit("SUBSCRIPT", "_", self.position)  # w1 is w_1, unless there is also a w.

    def is_connective(self, run: str, start: int) -> bool:
        """Whether letters are a word between two operands: `or`, but not the `by` of ax + by."""
        spaced = self.text[start - 1 : start].isspace() and self.tokens
        after = ("NAME", "NUMBER", "CLOSE", "END", "BAR", "PRIME", "COMMA", "GAP")
        if not (spaced and run in words.CONNECTIVES and self.tokens[-1].kind in after):
            return False
        return bool(_OPERAND_AHEAD.match(self.text, self.position))

    def is_factorial(self, start: int) -> bool:
        """Whether `!=` is a factorial and then `=`, as in `n!=n(n-1)!` but not in `j != k`."""
        if not start or self.text[start - 1] in "! \t\n":
            return False
        return self.latex or bool(_FACTORIALS.search(self.text))

    def peeks_bracket(self) -> bool:
        return self.text.startswith(("(", r"\left("), self.position)

    def command(self, name: str, start: int) -> None:
        if name in ("^", "_"):
            self.script(name, start)
        elif name == r"\sqrt":
            self.root(start)
        elif name in words.SIGNS and not (name in words.SHORTHANDS and self.peek() == "{"):
            self.sign(*words.SIGNS[name], start)
        elif name == "&" and self.layouts:
            self.emit("COMMA", name, start)
        elif name == "{":
            self.bare_group(start)
        elif name in words.FRACTIONS or name in words.BINOMIALS:
            self.emit("FRACTION", "over" if name in words.FRACTIONS else "choose", start)
            self.argument()
            self.argument()
        elif name == r"\mathfrak":
            self.emit("NAME", "frak" + self.raw_argument().strip(), start)
        elif name == r"\ddot":
            self.emit("ACCENT", "dot", start)
            fonts.accent(self, r"\dot", start)
        elif name in words.ACCENTS:
            fonts.accent(self, name, start)
        elif name in words.UPRIGHT:
            fonts.upright(self, name, start)
        elif name.startswith("\\"):
            self.decoration(name, start)
        elif name not in words.SPACING:
            self.character(name, start)

    def sign(self, kind: str, text: str, start: int) -> None:
        """The two commands of `\\arg\\min`, or of `\\perp\\perp`, are one sign."""
        before = self.tokens[-1].text if self.tokens else ""
        following = self.peek() if kind == "TIMES" else ""
        if following in ("}", ",") or (following and before == "{"):
            kind, text = "NAME", "•"  # The dot of y_{i\cdot}.
        elif self.text[start] == "ᵀ":
            self.emit("POWER", "^", start)
        elif (
            text in ("<", "<=", ">", ">=")
            and before == "{"
            and self.tokens[-2:][0].kind == "SUBSCRIPT"
        ):
            self.emit("NAME", text, start)  # In x_{<t}, the sign is a label.
            kind, text = "COMMA", ","
        elif text == "." and self.text.startswith(("}", ".}"), self.position) and self.in_index():
            kind, text = "NAME", "•"
        elif text in ("Sigma", "Pi") and _RANGE.match(self.text, self.position):
            kind, text = "BIG", "sum" if text == "Sigma" else "prod"
        if (before, text) in (("arg", "min"), ("arg", "max"), ("perp", "perp")):
            start, text = self.tokens.pop().start, "arg" * (before == "arg") + text
        self.emit(kind, text, start)

    def in_index(self) -> bool:
        """Whether at most one letter has come in a subscript, as before the dot of `y_{i.}`."""
        kinds = [token.kind for token in self.tokens[-3:]]
        return kinds[1:] == ["SUBSCRIPT", "BEGIN"] or kinds == ["SUBSCRIPT", "BEGIN", "NAME"]

    def decoration(self, name: str, start: int) -> None:
        if name in (r"\overset", r"\stackrel", r"\underset"):
            self.stacked(start)
        elif name in (r"\underbrace", r"\overbrace"):
            self.argument(braces=False)
            if self.peek() in ("_", "^"):
                self.position += 1
                self.raw_argument()
        elif name in words.SHORTHANDS:
            self.shorthand(words.SHORTHANDS[name], start)
        elif name in (r"\xrightarrow", r"\xlongequal"):
            sign, note = "to" if "arrow" in name else "=", self.over_and_under()
            self.tokens.append(Token("RELATION", sign, start, self.position, note))
        elif name in words.KERNS and (length := _DIMENSION.match(self.text, self.position)):
            self.position = length.end()
        elif name in words.STYLES:
            self.raw_argument()
        elif name in words.SIZES:
            delimiters.sized(self, name, start)
        elif name in (r"\eqref", r"\ref"):
            self.emit("WORDS", f"\\eqref{{{self.raw_argument()}}}", start)
        elif name == r"\not" and self.peek() and self.step():
            negated = {"=": "!=", "in": "notin"}.get(self.tokens.pop().text if self.tokens else "")
            self.emit("RELATION", negated or "not", start)
        elif name == "\\\\":
            self.emit("COMMA", name if self.layouts else ",", start)
            space = _ROW_SPACE.match(self.text, self.position)
            self.position = space.end() if space else self.position
        elif name in (r"\begin", r"\end"):
            delimiters.layout(self, name == r"\begin", self.raw_argument(), start)
        elif name not in words.SPACING and not name[1:].isspace():
            self.emit("UNKNOWN", name, start)

    def shorthand(self, template: str, start: int) -> None:
        """A command of a package, as the plain LaTeX in which each # is its next argument."""
        count = template.count("#")
        self.position += bool(count) and self.peek() == "*"
        if count and self.peek() != "{":
            self.emit("UNKNOWN", self.text[start : self.position].strip(), start)
            return
        arguments: list[list[Token]] = []
        while len(arguments) < count and self.peek() == "{":
            first = len(self.tokens)
            self.argument(braces=False)
            arguments.append(self.tokens[first:])
            del self.tokens[first:]
        if count > 1 and self.peek() == "{":
            self.emit("UNKNOWN", "a derivative in several variables", start)
        arguments = [[]] * (count - len(arguments)) + arguments
        for token in tokenize(template, latex=True):
            if token.kind == "UNKNOWN":
                self.tokens += arguments.pop(0)
            else:
                self.emit(token.kind, token.text, start)

    def over_and_under(self) -> str:
        """What stands under and over an arrow."""
        under = ""
        if self.peek() == "[" and (end := self.text.find("]", self.position)) > 0:
            under, self.position = self.text[self.position + 1 : end], end + 1
        return " ; ".join(filter(None, (under.strip(), self.raw_argument().strip())))

    def character(self, character: str, start: int) -> None:
        """Unicode scripts and accented letters, spelt out."""
        parts = unicodedata.normalize("NFD", character)
        if raised := _RAISED.match(self.text, start):
            self.position = raised.end()
            plain = unicodedata.normalize("NFKC", raised[0])
            self.emit(*words.SIGNS["^" if raised[0][0] in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻" else "_"], start)
            self.respell("{" + plain + "}", start, opening=True)
        elif len(parts) == 2 and parts[1] in words.ACCENTS:
            self.emit("ACCENT", words.ACCENTS[parts[1]], start)
            self.respell(parts[0], start)
        elif unicodedata.name(character[0], "").startswith("VULGAR FRACTION"):
            self.respell(r"\frac{" + "}{".join(_fraction_parts(character)) + "}", start)
        else:
            self.emit("UNKNOWN", character, start)

    def respell(self, text: str, start: int, opening: bool = False) -> None:
        inner = _Tokenizer("^" + text if opening else text, latex=True)
        inner.depth = self.depth
        while inner.step():
            pass
        for token in inner.tokens[opening:]:
            self.emit(token.kind, token.text, start)

    def script(self, sign: str, start: int) -> None:
        if blank := _BLANK.match(self.text, self.position):
            self.position = blank.end()
            return
        mark = _MARK.match(self.text, self.position)
        if mark:
            self.position = mark.end()
            self.emit("PRIME", _MARKS.get(mark[2], "_*" if sign == "_" else "*"), start)
            while mark[1] and (more := _MARK.match(self.text, self.position)) and not more[1]:
                self.position = more.end()
                self.emit("PRIME", _MARKS.get(more[2], "*"), start)
            if not mark[1]:
                return
            if self.peek() == "}":
                self.position += 1
                return
        self.emit(*words.SIGNS[sign], start)
        if mark:  # the rest of w^{*2}
            self.group(start, braces=True)
        elif lone := _LONE_SIGN.match(self.text, self.position):
            self.position = lone.end()
            self.respell("{" + lone[0] + "}", start, opening=True)
        elif not self.latex:
            self.typed_script(sign)
        elif re.match("[0-9]{2}", self.peek() + self.text[self.position + 1 : self.position + 2]):
            self.emit("UNKNOWN", f"{sign} before several digits without braces", start)
        elif self.peek() not in ("(", "-"):
            self.argument()

    def typed_script(self, sign: str) -> None:
        run = ALPHANUMERIC.match(self.text, self.position)
        if sign == "_" and run:
            self.position = run.end()
            self.respell("{" + run[0] + "}", run.start(), opening=True)
        elif self.peek() == "{":
            self.argument()

    def root(self, start: int) -> None:
        self.emit("ROOT", "sqrt", start)
        if self.peek() == "[":
            self.position += 1
            self.emit("BEGIN", "{", start)
            while self.peek() != "]" and self.step():
                pass
            self.position += 1
            self.emit("END", "}", start)
        else:
            self.respell("{2}", start, opening=True)
        if self.peek() == "(":
            self.step()
        else:
            self.argument()

    def bare_group(self, start: int) -> None:
        """Braces that are no argument do not show, so they group only for a script or \\over."""
        first = len(self.tokens)
        unknown = first and (self.tokens[-1].kind == "UNKNOWN" or self.last_argument == first)
        self.group(start, braces=True)
        if (
            unknown and self.tokens[first - 1].text not in "±∓"
        ):  # It may be that command's argument.
            self.last_argument = len(self.tokens)
            return
        inner = self.tokens[first + 1 : -1]
        scripted = len(inner) > 1 and _SCRIPT.match(self.text, self.position)
        if not scripted and all(token.kind != "INFIX" for token in inner):
            self.tokens[first:] = inner

    def stacked(self, start: int) -> None:
        r"""`\overset{note}{=}` is its sign, and `\underset{j}{\min}` is `\min_j`."""
        note = self.raw_argument()
        first = len(self.tokens) - ([token.text for token in self.tokens[-1:]] == ["arg"])
        braced = bool(re.compile(r"\s*\{\s*\\(?:under|over)brace").match(self.text, self.position))
        self.argument(braces=False)
        inner = self.tokens[first:]
        if len(inner) == 1 and inner[0].kind in ("RELATION", "ARROW"):
            self.tokens[first] = inner[0]._replace(note=note)
        elif len(inner) == 1 and inner[0].kind in ("BIG", "MOMENT") and r"\underset" not in note:
            self.respell("_{" + note + "}", start)
        elif not (braced or (note.strip()[:1] == "(" and _is_numeral(inner))):  # A standard error.
            self.emit("UNKNOWN", "a stacked symbol", start)


def _is_numeral(tokens: list[Token]) -> bool:
    return [token.kind for token in tokens] in (["NUMBER"], ["SIGN", "NUMBER"])


def _fraction_parts(character: str) -> list[str]:
    return unicodedata.normalize("NFKC", character).split("\u2044")
