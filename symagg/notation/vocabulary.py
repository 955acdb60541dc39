"""The commands, words and signs that have a meaning, each with its token kind and plain name."""

import unicodedata

from symagg.terms import FUNCTIONS


def _each(kind: str, spellings: dict[str, str]) -> dict[str, tuple[str, str]]:
    return {way: (kind, name) for name, ways in spellings.items() for way in ways.split()}


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


GREEK = _listed(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)

WORDS = {
    **_each("FUNCTION", {name: record.spellings for name, record in FUNCTIONS.items()}),
    **_each("BIG", {"sum": "sum", "prod": "prod", "min": "min Min", "max": "max Max"}),
    **_each("BIG", {"lim": "lim", "sup": "sup", "argmin": "argmin", "argmax": "argmax"}),
    **_each("MOMENT", {"Var": "Var var VAR", "Cov": "Cov cov COV"}),
    **_each("NAME", {"plim": "plim", "P": "Pr Prob", "oo": "infinity infty"}),
    **{word: ("UNKNOWN", word) for word in _listed("arg mod")},
}
ACRONYMS = _listed("MSE RSS TSS ESS SSE SSR SST RMSE MAE MSFE MSPE AIC BIC OLS MLE KL SD SE")
SHORT_FUNCTIONS = _listed("sd se rk")  # Other pairs of letters are products, as in np(1-p).

_LETTERS = {
    unicodedata.lookup(
        f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER "
        + name.upper().replace("LAMBDA", "LAMDA")
    ): ("NAME", name)
    for name in GREEK
}

_VARIANTS = ("epsilon", "phi", "theta", "rho", "sigma", "pi")

SIGNS = {
    **_LETTERS,
    **{f"\\{name}": ("NAME", name) for name in GREEK},
    **{f"\\{word}": meaning for word, meaning in WORDS.items()},
    **{f"\\var{name}": ("NAME", f"var{name}") for name in _VARIANTS},
    **_each("NAME", {"oo": r"\infty ∞", "ell": r"\ell ℓ", "partial": r"\partial ∂", "mu": "µ"}),
    **_each("NAME", {"varepsilon": "ϵ", "varphi": "ϕ", "i": r"\imath", "j": r"\jmath"}),
    **_each("MOMENT", {"E": r"\E 𝔼"}),
    **_each("BIG", {"sum": "∑", "prod": "∏", "int": r"\int ∫", "inf": r"\inf"}),
    **_each("NAME", {"⊤": r"\top \intercal ⊤ ᵀ", "nabla": r"\nabla ∇", "•": r"\bullet •"}),
    **_each("NAME", {"P": r"\P ℙ", "c": r"\complement"}),
    **_each("FUNCTION", {"sqrt": "√"}),
    **_each("SIGN", {"+": "+", "-": "- − –"}),
    **_each("TIMES", {"*": r"* \cdot \ast · ⋅ ∗", "×": r"\times ×"}),
    **_each("DIVIDE", {"/": r"/ \div ÷ ∕"}),
    **_each("POWER", {"^": "^ **"}),
    **_each("SUBSCRIPT", {"_": "_"}),
    **_each("PRIME", {"'": "' ′ ’"}),
    **_each("BANG", {"!": "!"}),
    **_each("COMMA", {",": ",", ";": ";"}),
    **_each("OPEN", {"(": r"( \lparen", "[": r"[ \lbrack", "{": r"\{ \lbrace"}),
    **_each("CLOSE", {")": r") \rparen", "]": r"] \rbrack", "}": r"\} \rbrace"}),
    **_each("OPEN", {"|": r"\lvert", "⌊": r"\lfloor ⌊", "⌈": r"\lceil ⌈"}),
    **_each("CLOSE", {"|": r"\rvert", "⌋": r"\rfloor ⌋", "⌉": r"\rceil ⌉"}),
    **_each("OPEN", {"⟨": r"\langle ⟨", "‖": r"\lVert"}),
    **_each("CLOSE", {"⟩": r"\rangle ⟩", "‖": r"\rVert"}),
    **_each("BAR", {"|": r"| \vert", "‖": r"\| \Vert \parallel ‖"}),
    **_each("GIVEN", {"|": r"\mid"}),
    **_each("INFIX", {"choose": r"\choose", "over": r"\over"}),
    **_each("DOTS", {"...": r"... \ldots \cdots \dots \dotsb \dotsc \dotsm \hdots … ⋯"}),
    **_each("GAP", {" ": r"\quad \qquad"}),
    **_each("STOP", {".": ".", ":": r": \colon"}),
    **_each("WORDS", {"for all": r"\forall ∀", "for some": r"\exists ∃"}),
    **_each("CONNECTIVE", {"∧": r"\land \wedge ∧", "∨": r"\lor \vee ∨"}),
    **_each("CONNECTIVE", {"∩": r"\cap ∩", "∪": r"\cup ∪", "∖": r"\setminus \backslash ∖"}),
    **_each("BIG", {"any": r"\bigcup \bigvee ⋃", "all": r"\bigcap \bigwedge ⋂"}),
    **_each("NAME", {"∅": r"\emptyset \varnothing ∅", "#": r"\#"}),
    **_each("UNKNOWN", {"±": r"\pm ±", "∓": r"\mp ∓"}),
    **_each("WORDS", {"because": r"\because"}),
    **_each("ARROW", {"=>": r"\Rightarrow \implies \Longrightarrow \therefore ⇒ ⟹ =>"}),
    **_each("ARROW", {"<=>": r"\Leftrightarrow \iff \Longleftrightarrow ⇔ ⟺ <=>"}),
    **_each("RELATION", {"=": "= ==", ":=": r":= \coloneqq \triangleq \equiv \doteq ≡ ≔"}),
    **_each("RELATION", {"=:": r"=: \eqqcolon", "!=": r"!= \ne \neq ≠", "~": r"\approx \simeq ≈"}),
    **_each("RELATION", {"<": r"< \lt", "<=": r"<= \le \leq \leqslant \leqq ≤ ⩽"}),
    **_each("RELATION", {">": r"> \gt", ">=": r">= \ge \geq \geqslant \geqq ≥ ⩾"}),
    **_each("RELATION", {"in": r"\in ∈", "sim": r"\sim ∼"}),
    **_each("RELATION", {"to": r"\to \rightarrow \longrightarrow → ->"}),
    **_each("RELATION", {"to+": r"\downarrow \searrow ↓", "to-": r"\uparrow \nearrow ↑"}),
    **_each("RELATION", {"propto": r"\propto ∝", "much": r"\ll \gg \lesssim \gtrsim \asymp"}),
    **_each("RELATION", {"set": r"\subset \subseteq \supset \supseteq"}),
    **_each("RELATION", {"notin": r"\notin ∉", "mapsto": r"\mapsto \longmapsto ↦"}),
    **_each("RELATION", {"gets": r"\leftarrow \gets", "perp": r"\perp \indep ⊥ ⫫"}),
    **_each("RELATION", {"succ": r"\succ ≻", "succeq": r"\succeq \succcurlyeq ⪰"}),
    **_each("RELATION", {"prec": r"\prec ≺", "preceq": r"\preceq \preccurlyeq ⪯"}),
}

COMPARISONS = _listed("= != < <= > >= ~")
# Above a sign, these make it hold only in distribution, with some chance, or up to a constant.
WEAKENING = _listed(
    r"d D L law Law inlaw dist distr distribution indistribution st lr cx whp wp "
    r"+ c +c const \times \cdot approx \approx"
)
ORDERS = _listed("succ succeq prec preceq")
DEFINING = _listed(":= =:")

ACCENTS = {
    **dict.fromkeys([r"\hat", r"\widehat", "\u0302"], "hat"),
    **dict.fromkeys([r"\bar", r"\overline", "\u0304", "\u0305"], "bar"),
    **dict.fromkeys([r"\tilde", r"\widetilde", "\u0303"], "tilde"),
    **dict.fromkeys([r"\mathbf", r"\boldsymbol", r"\bm", r"\pmb", r"\bf", r"\vec"], "bold"),
    **dict.fromkeys([r"\mathcal", r"\mathscr", r"\cal"], "cal"),
    **dict.fromkeys([r"\mathbb", r"\mathds", r"\mathbbm"], "bb"),
    **dict.fromkeys([r"\neg", r"\lnot"], "bar"),  # Which also marks a complement.
    **{r"\check": "check", r"\dot": "dot", r"\underline": "underline"},
}
UPRIGHT = _listed(
    r"\mathrm \operatorname \text \textrm \textit \textbf \textsf \texttt \textnormal \mathit "
    r"\mathsf \mathtt \mbox \hbox \rm \textsc \textup"
)
# The environments that are read, each with the brackets that it stands for.
LAYOUTS = {
    **{f"{letter}matrix": "matrix" for letter in ("", "p", "b", "B", "small")},
    **{"array": "matrix", "vmatrix": "det", "cases": "cases", "dcases": "cases"},
}
FRACTIONS = _listed(r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac")
BINOMIALS = _listed(r"\binom \dbinom \tbinom")
# Commands that change only the look: of nothing, of their argument, or by their argument.
SPACING = _listed(
    r"\, \; \: \! \> ~ & \displaystyle \textstyle \scriptstyle \limits \nolimits \thinspace "
    r"\enspace \nonumber \notag \qedhere \allowbreak \strut \mathstrut \boxed \cancel \bcancel "
    r"\mathop \mathrel \mathbin \mathord \mathclap \smash \ensuremath \substack \small "
    r"\allowdisplaybreaks \hline \hfill \medspace \thickspace \negthinspace \xcancel \footnotesize "
    r"\scriptscriptstyle \alert"
)
SIZES = _listed(r"\left \right \middle \mleft \mright") | {
    f"\\{size}{end}" for size in ("big", "Big", "bigg", "Bigg") for end in ("", "l", "r", "m")
}
STYLES = _listed(
    r"\color \textcolor \hspace \vspace \mspace \phantom \hphantom \vphantom \label \tag \cancelto"
)
KERNS = _listed(r"\kern \mkern \hskip \mskip")
# The commands of common packages, where a document does not define them.
SHORTHANDS = {
    r"\norm": r"\lVert # \rVert",
    r"\abs": r"\lvert # \rvert",
    r"\dv": r"\frac{d #}{d #}",
    r"\pdv": r"\frac{\partial #}{\partial #}",
    r"\iint": r"\int\int",
    r"\iiint": r"\int\int\int",
    r"\llbracket": r"\mathbb{1}[",
    r"\rrbracket": "]",
}
# Words that apply to the product after them, with or without brackets.
OPERATOR_WORDS = _listed("plim rank rk vec Bias bias Avar")
# After a number these are only words. Other units convert, as 60 minutes do to 1 hour.
UNITS = {"bit": "in bits", "bits": "in bits", "nat": "in nats", "nats": "in nats"}

# Text that opens with one of these words joins two clauses; any other text is a name.
CONNECTIVES = _listed(
    "and or but for if iff where with when whenever since because so by as given otherwise else "
    "subject s.t. i.e. e.g. hence thus then therefore that such which while whereas using from "
    "at is are in on under to of provided implies gives a.s. let unless except until"
)
