"""Text as tokens. What changes only the look is removed here, and nothing else is.

An unknown command becomes a token that the grammar refuses, so that the other sides of a
chain can still be read.
"""

import re
import unicodedata
from collections.abc import Iterator

from symagg.errors import LimitError
from symagg.kernel.names import FONTS
from symagg.notation import vocabulary as words
from symagg.notation.cells import cells
from symagg.notation.letters import split_letters
from symagg.notation.refusal import MAX_LENGTH, limit_nesting
from symagg.notation.token import Token

_NUMBER = r"(?:[0-9]{1,3}(?:(?:\{,\}|\\,)[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+"
_REST = r"|(?P<letters>[A-Za-z]+)|\\[A-Za-z]+|\\.|\.\.\.|<=>|:=|=:|[<>=]=|=>|->|\*\*|"
_LATEX = re.compile(rf"(?P<number>(?:{_NUMBER})(?:\s*(?:\\,)?\\?%)?){_REST}!=|\S", re.S)
_TYPED = re.compile(rf"(?P<number>(?:{_NUMBER})(?:[eE][-+]?[0-9]+)?%?){_REST}!=|\S", re.S)
_MARK = re.compile(r"\s*(\{\s*)?(\*|\\(?:ast|star|dagger|prime|circ)(?![a-zA-Z]))")
_MARKS = {r"\prime": "'", r"\dagger": "dagger", r"\circ": "circ"}
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+|[₀-₉ᵢⱼₖₙ]+")
_BLANK = re.compile(r"\s*\{(?:\s|\\[!,;])*\}")
_SCRIPT = re.compile(r"\s*[_^']")
_LONE_SIGN = re.compile(r"\+(?![\w(.])|-(?=\s*(?:[-+=})]|$))")
_BRACE = re.compile(r"\\.|[{}]", re.S)
_QUANTIFIER = re.compile(r"for\s+(?:all|any|every|each|some)\b")
_OPERAND_AHEAD = re.compile(r"\s+(?!\\(?:[lg]eq?|neq?|cdot|times|right)\b)[\w\\(|]")
_FACTORIALS = re.compile(r"(?<!\\)!(?!=)|Gamma|prod|^\s*[0-9]+!=[0-9]")
_ASIDE = re.compile(r"\s+[a-z]+(?:ly\b|\.| [a-z])")  # An adverb, a short form or a phrase.
_SPACE = re.compile(r"\s*")
_ALPHANUMERIC = re.compile(r"[A-Za-z]+|[0-9]+")
_DIMENSION = re.compile(r"\s*-?[\d.]+\s*(?:mu|pt|em|ex|mm|cm)")
_WORDING = re.compile(r"\\(?:text[a-z]*|emph|q?quad|[ ,;!])|[~{}]")
_ANGLES = {"<": ("OPEN", "⟨"), ">": ("CLOSE", "⟩")}


def tokenize(text: str, latex: bool | None = None) -> list[Token]:
    """The tokens of a formula. Unless told, a text with a backslash or a brace is LaTeX."""
    if len(text) > MAX_LENGTH:
        raise LimitError(f"the formula is longer than {MAX_LENGTH:,} characters")
    scanner = _Scanner(text, bool(re.search(r"[\\{]", text)) if latex is None else latex)
    while scanner.step():
        pass
    return scanner.tokens


class _Scanner:
    def __init__(self, text: str, latex: bool) -> None:
        self.text, self.latex = text, latex
        self.pattern = _LATEX if latex else _TYPED
        self.alone = set(re.findall(r"(?<![A-Za-z])[A-Za-z](?![\w(])", text))
        self.alone -= set(re.findall(r"([A-Za-z])[01](?![0-9.])", text))  # b0 is no product.
        self.position = self.depth = self.last_layout = self.last_argument = 0
        self.tokens: list[Token] = []
        self.layouts: list[int] = []  # Where each matrix or list of cases that is open began.
        self.lefts: list[str] = []  # For each \left that is open, its place if it shows nothing.

    def emit(self, kind: str, text: str, start: int) -> None:
        self.tokens.append(Token(kind, text, start, max(self.position, start + 1)))

    def peek(self) -> str:
        if space := _SPACE.match(self.text, self.position):
            self.position = space.end()
        return self.text[self.position : self.position + 1]

    def step(self) -> bool:
        """Read one token, or one command with its arguments."""
        match = self.pattern.search(self.text, self.position)
        if match is None:
            self.position = len(self.text)
            return False
        start, self.position = match.span()
        self.depth += 1
        limit_nesting(self.depth - 1, start)
        if match.lastgroup == "number":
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
        digits = _ALPHANUMERIC.match(self.text, self.position)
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
            self.accent(r"\dot", start)
        elif name in words.ACCENTS:
            self.accent(name, start)
        elif name in words.UPRIGHT:
            self.upright(name, start)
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
        if (before, text) in (("arg", "min"), ("arg", "max"), ("perp", "perp")):
            start, text = self.tokens.pop().start, "arg" * (before == "arg") + text
        self.emit(kind, text, start)

    def in_index(self) -> bool:
        """Whether at most one letter has come in a subscript, as before the dot of `y_{i.}`."""
        kinds = [token.kind for token in self.tokens[-3:]]
        return kinds[1:] == ["SUBSCRIPT", "BEGIN"] or kinds == ["SUBSCRIPT", "BEGIN", "NAME"]

    def layout(self, opens: bool, name: str, start: int) -> None:
        kind = words.LAYOUTS.get(name, name)
        if name in words.LAYOUTS and opens:
            self.layouts.append(len(self.tokens) + 1)
            if name == "array":
                self.raw_argument()
        elif name in words.LAYOUTS and self.layouts:
            first = self.last_layout = self.layouts.pop()
            self.tokens[first:] = cells(self.tokens[first:])
        self.emit("OPEN" if opens else "CLOSE", kind, start)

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
            self.sized(name, start)
        elif name in (r"\eqref", r"\ref"):
            self.emit("WORDS", f"\\eqref{{{self.raw_argument()}}}", start)
        elif name == r"\not" and self.peek() and self.step():
            negated = {"=": "!=", "in": "notin"}.get(self.tokens.pop().text if self.tokens else "")
            self.emit("RELATION", negated or "not", start)
        elif name == "\\\\":
            self.emit("COMMA", name if self.layouts else ",", start)
        elif name in (r"\begin", r"\end"):
            self.layout(name == r"\begin", self.raw_argument(), start)
        elif name not in words.SPACING and not name[1:].isspace():
            self.emit("UNKNOWN", name, start)

    def shorthand(self, template: str, start: int) -> None:
        """A command of a package, as the plain LaTeX in which each # is its next argument."""
        self.position += self.peek() == "*"
        count = template.count("#")
        if count and self.peek() != "{":
            self.emit("UNKNOWN", self.text[start : self.position].strip(), start)
            return
        arguments: list[list[Token]] = []
        while len(arguments) < count and self.peek() == "{":
            first = len(self.tokens)
            self.argument(braces=False)
            arguments.append(self.tokens[first:])
            del self.tokens[first:]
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

    def sized(self, name: str, start: int) -> None:
        """A bar whose partner shows nothing evaluates or gives, and notes where that stood."""
        blank = self.peek() == "."
        opened = self.lefts.pop() if name == r"\right" and self.lefts else ""
        self.lefts += [str(start) * blank] * (name == r"\left")
        if blank:
            self.position += 1
            self.close_cases()
        elif self.peek() in _ANGLES and name in (r"\left", r"\right"):
            self.position += 1
            self.emit(*_ANGLES[self.text[self.position - 1]], start)
        elif self.step() and self.tokens and self.tokens[-1].kind == "BAR":
            sides = {
                r"\left": "OPEN",
                r"\right": "GIVEN" if opened else "CLOSE",
                r"\middle": "GIVEN",
            }
            self.tokens[-1] = self.tokens[-1]._replace(kind=sides.get(name, "BAR"), note=opened)

    def close_cases(self) -> None:
        """An array with a brace on its left alone lists cases."""
        if [token[:2] for token in self.tokens[-1:]] == [("CLOSE", "matrix")]:
            first = self.last_layout
            if first > 1 and self.tokens[first - 2][:2] == ("OPEN", "{"):
                self.tokens[-1] = self.tokens[-1]._replace(text="cases")
                self.tokens[first - 2 : first] = [self.tokens[first - 2]._replace(text="cases")]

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
        for token in tokenize("^" + text if opening else text, latex=True)[opening:]:
            self.emit(token.kind, token.text, start)

    def script(self, sign: str, start: int) -> None:
        if blank := _BLANK.match(self.text, self.position):
            self.position = blank.end()
            return
        mark = _MARK.match(self.text, self.position)
        if mark:
            self.position = mark.end()
            self.emit("PRIME", _MARKS.get(mark[2], "*"), start)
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
        run = _ALPHANUMERIC.match(self.text, self.position)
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

    def argument(self, braces: bool = True) -> None:
        """What TeX takes as one argument: a group, one character or one command."""
        first, start = self.peek(), self.position
        if first == "{":
            self.position += 1
            self.group(start, braces)
        elif first.isascii() and first.isalnum():
            self.position += 1
            self.emit("NUMBER" if first.isdigit() else "NAME", first, start)
        else:
            self.step()

    def group(self, start: int, braces: bool) -> None:
        """The rest of a group whose opening brace has been passed."""
        if braces:
            self.tokens.append(Token("BEGIN", "{", start, start + 1))
        while self.peek() != "}":
            if not self.step():
                self.emit("UNKNOWN", "{ that is never closed", start)
                break
        self.position += 1
        if braces:
            self.emit("END", "}", self.position - 1)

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

    def raw_argument(self) -> str:
        """An argument as it was typed, which is not mathematics."""
        if self.peek() == "*":
            self.position += 1
        first, start = self.peek(), self.position
        if first != "{":
            count = len(self.tokens)
            self.argument()
            del self.tokens[count:]
            return self.text[start : self.position]
        depth = 0
        for brace in _BRACE.finditer(self.text, start):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if depth == 0:
                self.position = brace.end()
                return self.text[start + 1 : brace.start()]
        self.position = len(self.text)
        self.emit("UNKNOWN", "{ that is never closed", start)
        return ""

    def accent(self, name: str, start: int) -> None:
        accent = words.ACCENTS[name]
        if not name.startswith("\\"):  # a combining mark follows its letter
            self.tokens.insert(len(self.tokens) - 1, Token("ACCENT", accent, start - 1, start))
            return
        first = len(self.tokens)
        self.emit("ACCENT", accent, start)
        self.argument()
        inner = [token for token in self.tokens[first + 1 :] if token.kind not in ("BEGIN", "END")]
        operators = {"E": ("MOMENT", "E"), "V": ("MOMENT", "Var"), "P": ("NAME", "P")}
        # A bold 0 or 1 is a vector; any other numeral is only stressed.
        numeral = len(inner) == 1 and inner[0].kind == "NUMBER" and inner[0].text not in ("0", "1")
        if numeral and accent == "bold":
            self.tokens[first:] = [inner[0]._replace(start=start, end=self.position)]
        elif len(inner) == 1 and inner[0].kind == "MOMENT" and accent in ("bb", "bold"):
            self.tokens[first:] = inner
        elif len(inner) == 1 and accent == "bb" and inner[0].text in operators:
            del self.tokens[first:]
            self.emit(*operators[inner[0].text], start)
        elif accent == "bold" and [token.text for token in inner] == ["E"] and self.averages():
            self.tokens[first:] = [inner[0]._replace(kind="MOMENT", start=start)]
        elif accent == "cal" and inner[1:] and {t.kind for t in inner} <= {"NAME", "FUNCTION"}:
            del self.tokens[first + 1 :]
            self.emit("NAME", "".join(token.text for token in inner), start)
        elif accent == "bold" and name != r"\vec" and _is_formula(inner):
            body = self.tokens[first + 1 :]
            body = body[1:-1] if body[0].kind == "BEGIN" else body
            bold = list(_in_font(body, self.tokens[first]))
            self.tokens[first:] = [bold[0]._replace(start=start), *bold[1:]]

    def averages(self) -> bool:
        return bool(re.compile(r"\s*(?:\\left|\\[bB]igg?l?)?\[").match(self.text, self.position))

    def upright(self, name: str, start: int) -> None:
        word = _ALPHANUMERIC.match(self.text, self.position + 1) if name == r"\rm" else None
        if word:
            self.position = word.end()
        content = word[0] if word else self.raw_argument()
        plain = " ".join(_WORDING.sub(lambda m: " " * (m[0] not in "{}"), content).split())
        kinds = [token.kind for token in self.tokens[-3:] if token.kind not in ("BEGIN", "SIGN")]
        kind = self.tokens[-1].kind if self.tokens else ""
        labelling = kind in ("SUBSCRIPT", "POWER", "BEGIN")
        aside = bool(_ASIDE.match(content)) and kind in ("NAME", "NUMBER", "CLOSE", "END")
        unit = plain in words.UNITS and kind in ("NUMBER", "END")
        if self.layouts and not labelling and content.count("$") > 1:
            self.worded(content, start)
        elif not labelling and (aside or unit or _is_remark(plain, after_gap=kind == "GAP")):
            self.emit("WORDS", words.UNITS[plain] if unit else plain, start)
        elif plain == "E":
            self.emit("MOMENT", "E", start)
        elif plain == "T" and kinds[-1:] == ["POWER"] and (labelling or kind == "SIGN"):
            self.emit("NAME", "⊤", start)
        elif plain.replace("arg ", "arg") in words.WORDS:
            self.sign(*words.WORDS[plain.replace("arg ", "arg")], start)
        elif label := re.fullmatch(r"([A-Za-z][\w .'/-]*)|\(([A-Za-z]{2,})\)", plain):
            self.emit("NAME", label[1] or label[2], start)
        elif name in (r"\mathrm", r"\mathit") and not re.search(
            r"(?<![\\A-Za-z])[A-Za-z]{2}", plain
        ):
            self.respell(content, start)
        elif plain:
            self.emit("UNKNOWN", f"{name}{{{plain}}}", start)

    def worded(self, content: str, start: int) -> None:
        """Words with formulas between dollars, as the condition of a case may be."""
        for k, part in enumerate(content.split("$")):
            if k % 2:
                self.respell(part, start)
            elif plain := part.strip(" ,.;"):
                self.emit("WORDS", plain, start)

    def stacked(self, start: int) -> None:
        r"""`\overset{note}{=}` is its sign, and `\underset{j}{\min}` is `\min_j`."""
        note = self.raw_argument()
        first = len(self.tokens) - ([token.text for token in self.tokens[-1:]] == ["arg"])
        self.argument(braces=False)
        inner = self.tokens[first:]
        if len(inner) == 1 and inner[0].kind in ("RELATION", "ARROW"):
            self.tokens[first] = inner[0]._replace(note=note)
        elif len(inner) == 1 and inner[0].kind in ("BIG", "MOMENT") and r"\underset" not in note:
            self.respell("_{" + note + "}", start)
        else:
            self.emit("UNKNOWN", "a stacked symbol", start)


def _in_font(tokens: list[Token], font: Token) -> Iterator[Token]:
    """A font over a formula is on each of its letters, but not on those of its scripts."""
    script_depth, depth = None, 0
    for before, token in zip((font._replace(text=""), *tokens), tokens, strict=False):
        if script_depth is None and before.kind in ("SUBSCRIPT", "POWER"):
            script_depth = depth
        depth += (token.kind == "BEGIN") - (token.kind == "END")
        if token.kind == "NAME" and script_depth is None and before.text not in FONTS:
            yield font._replace(start=token.start, end=token.end)
        if script_depth == depth and token.kind != "ACCENT":
            script_depth = None
        yield token


def _is_formula(tokens: list[Token]) -> bool:
    """Whether tokens hold several letters outside their scripts, or a letter with an accent."""
    first_script = (k for k, token in enumerate(tokens) if token.kind in ("SUBSCRIPT", "POWER"))
    return len(tokens) > 1 and (next(first_script, 2) > 1 or len(tokens) > 3)


def _fraction_parts(character: str) -> list[str]:
    return unicodedata.normalize("NFKC", character).split("\u2044")


def _is_remark(text: str, after_gap: bool) -> bool:
    first = text.split()[0].lower().rstrip(",:") if text else ""
    punctuated = text[:1] in tuple("(,.[") or text.endswith((":", ","))
    return first in words.CONNECTIVES or punctuated or (after_gap and " " in text)
