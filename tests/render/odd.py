"""A report that puts awkward text in every place that a report has."""

from hypothesis import strategies as st

from symagg.render.report import (
    CodeListing,
    InlineCode,
    Items,
    Numeral,
    PageBreak,
    Paragraph,
    Report,
    ReportHeading,
    ReportTable,
    Strong,
)

NAMES = [
    "Zoë Nguyễn",
    "中文 😀 ħ Ж α≤",
    r"\input{secret} \end{document}",
    "50% & $5 #1 a_b ^~",
    "[x](y) <script>a|b</script> *c* `d`",
    "\x1b[31mred\x07\u202e",
    "=1+1",
    "x" * 300,
]
texts = st.text(st.sampled_from(list("ab1 \\`*_{}[]()<>#+-=.!|$&~^%:;\"'é")), min_size=1)


def report_of(names):
    blocks = []
    for name in names:
        blocks += [
            ReportHeading(name),
            Paragraph(name, " ", Strong(name), " ", InlineCode(name)),
            ReportTable([name, "value"], [[name, Numeral("-1.5e-30")], [name, 3]], name),
            Items([name, name], "letters"),
            CodeListing(name),
            PageBreak(),
        ]
    return Report(names[0], blocks, {"schema": "symagg.test/1", "names": names})
