import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import nbformat
import pytest

from symagg import check
from symagg.documents.outputs.github import annotations
from symagg.documents.outputs.page import page
from symagg.documents.outputs.report import check_report
from symagg.documents.readers import read_text
from symagg.documents.results import STATUSES, Cause, CheckResult, Step
from symagg.documents.source import formulas
from symagg.render.formats import write

HOSTILE = '<script>alert(1)</script><img src=x onerror="alert(1)">'


def judged(text, statuses, name="a.md", strict=False, **verdict):
    """A result that gives these statuses to the `=` signs of a text, in order."""
    document = read_text(text, name)
    rows = [row.tex for formula in formulas(document.items) for row in formula.rows]
    signs = [(tex, at) for tex in rows for at, sign in enumerate(tex.text) if sign == "="]
    steps = [
        Step(tex.span(at, at + 1), tex.span(), tex.text, status, **{"reason": "why", **verdict})
        for (tex, at), status in zip(signs, statuses, strict=False)
    ]
    return CheckResult(tuple(steps), (document,), strict)


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_a_finding_marks_its_source():
    result = judged("One.\nSo $1+1 = 3$ here.", ["wrong"], value="2", slip="a digit")
    assert str(result).split("\n")[:6] == [
        "a.md:2:9: wrong: why",
        "",
        "    2 | So $1+1 = 3$ here.",
        "      |     ~~~~^~~",
        "    right value: 2",
        "    likely slip: a digit",
    ]


@pytest.mark.parametrize("before", ["word " * 100, "語\t\x1b "])
def test_the_mark_stays_under_the_sign(before):
    source, marks = str(judged(f"{before}$a=b$ {'word ' * 100}", ["wrong"])).split("\n")[2:4]
    assert marks.index("^") == source.index("=") + source.count("語")
    assert len(source) <= 105
    assert "\x1b" not in source


def test_the_summary_counts_every_status_even_at_zero():
    assert str(judged("$a=b$", ["proved"])) == (
        "Verified 1 of 1 asserted step.\n\nPassed: 1 step in 1 document: "
        "1 proved, 0 rounded, 0 wrong, 0 conditional, 0 given, 0 unchecked."
    )


@pytest.mark.parametrize("status", STATUSES)
def test_what_fails(status):
    assert judged("$a=b$", [status]).ok == (status != "wrong")
    assert judged("$a=b$", [status], strict=True).ok == (status in ("proved", "rounded", "given"))


def test_an_expected_wrong_step_is_counted_and_passes():
    result = judged("$a=b$", ["wrong"], strict=True, expected=True)
    assert result.ok
    assert "1 wrong (1 expected)" in " ".join(str(result).split())


def test_proved_steps_are_listed_on_request():
    result = judged("$a=b$", ["proved"], used=("b = a",))
    assert "b = a" not in str(result)
    assert "uses: b = a" in write(check_report(result, every_step=True), "text")


def test_json():
    data = json.loads(judged("\n $a=b$", ["wrong"], counterexample="a = 1").render("json"))
    assert (data["schema"], data["ok"], data["counts"]["wrong"]) == ("symagg.check/1", False, 1)
    wanted = {"file": "a.md", "line": 2, "column": 4, "source": "a=b", "counterexample": "a = 1"}
    assert wanted.items() <= data["steps"][0].items()


def test_annotations_are_escaped(monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    statuses = ["wrong", "conditional", "unchecked", "proved"]
    result = judged("$a=b$ " * 4, statuses, name="x,y:z%.md", reason="5%\n::error::no")
    lines = annotations(result).splitlines()
    assert lines[0] == (
        "::error file=x%2Cy%3Az%25.md,line=1,col=3,title=symagg%3A wrong"
        "::x,y:z%25.md:1:3: wrong: 5%25 ::error::no%0Aa=b"
    )
    assert [line.split()[0] for line in lines] == ["::error", "::warning", "::notice", "4"]


def test_annotations_name_files_from_the_root_of_the_repository(monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    monkeypatch.chdir(tmp_path)
    assert f"file={tmp_path.name}/a.md," in annotations(judged("$a=b$", ["wrong"]))


def test_the_page_paints_every_step_and_links_to_findings():
    text = "# $a=b$\n\n$$c=d=e \\\\ =f$$\n\n|x|\n|-|\n|$g=h$|\n\n$i=j$"
    found = Elements(page(judged(text, STATUSES))).found
    steps = [attributes for _, attributes in found if "step" in attributes.get("class", "")]
    assert [step["class"] for step in steps] == [f"step {status}" for status in STATUSES]
    links = [attributes["href"] for tag, attributes in found if tag == "a"]
    assert links == [f"#{steps[k]['id']}" for k in (2, 3, 5)]


@pytest.mark.parametrize(
    "template",
    [
        "{}",
        "# {}",
        "`{}`",
        "```\n{}\n```",
        "|{}|\n|-|",
        r"$\text{{{}}}$",
        r"$\operatorname{{{}}}$",
        r"$\href{{javascript:alert(1)}}{{x}} \text{{{}}}$",
        r"$\style{{background:url(//x)}}{{x}} \color{{red}} \text{{{}}}$",
        r"$\left( {}$",
        r"$$x \label{{{}}}$$",
        "```{{prf:theorem}} {}\n```",
        r"$$x \tag{{{}}}$$",
        r"$x \eqref{{{}}}$",
        r"$x \cite{{{}}}$",
        "{{eq}}`{}`",
    ],
)
def test_a_documents_markup_stays_text(template):
    result = judged(
        "$a=b$\n\n" + template.format(HOSTILE), ["wrong"], name="<u>.md", reason=HOSTILE
    )
    parsed = Elements(page(result))
    assert not {"script", "img", "u", "link"} & {tag for tag, _ in parsed.found}
    for tag, attributes in parsed.found:
        assert not {"src", "style", "onerror"} & attributes.keys()
        assert "href" not in attributes or (tag, attributes["href"]) == ("a", "#step-1")
    assert parsed.text.count("<script>") >= 3


def test_a_run_that_verifies_nothing_does_not_say_passed():
    text = str(judged("$a=b$ $c=d$", ["given", "unchecked"]))
    assert "Verified 0 of 1 asserted step." in text
    assert "Nothing verified: 2 steps" in text
    assert "Passed" not in text


def test_a_condition_is_listed_once_and_unchecked_steps_are_counted():
    text = str(judged("$a=b$ $c=d$ $e=f$ $g=h$", ["conditional"] * 2 + ["unchecked"] * 2))
    assert text.count("conditional: why") == 1
    assert "The same holds at a.md:1:9." in text
    assert "Not verified: 2 neither proved nor refuted." in text
    assert "unchecked: why" not in text


def test_annotations_lead_with_the_worst(monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    statuses = ["conditional", "unchecked", "conditional", "conditional", "wrong"]
    result = judged("$a=b$\n" * 5, statuses, strict=True)
    inherited = replace(result.steps[0], code=Cause.INHERITED, reason="from above")
    unchecked = replace(result.steps[1], reason="no proof")
    result = replace(result, steps=(inherited, unchecked, *result.steps[2:]))
    assert re.findall(r"::a\.md:(\d)", annotations(result)) == ["5", "3", "2", "1", "4"]


def checked_page(tmp_path, text, name="a.md"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return page(check(tmp_path / name))


def shown(html):
    """What a reader sees of the documents before pointing at a step."""
    body = html[html.index('<div class="paragraph">') :]
    return " ".join(Elements(re.sub('<span class="verdict">.*?</span>', "", body)).text.split())


def test_findings_are_typeset_with_what_they_used(tmp_path):
    html = checked_page(tmp_path, r"Let $\alpha = 2$. Then $\frac{\alpha}{2} = 3$.")
    listed = Elements(html[html.index("<nav") : html.index("</nav>")])
    assert "α2=3wrong" in listed.text
    assert "uses: α=2 (line 1)" in listed.text


def test_each_status_has_a_labelled_box_that_a_rule_obeys():
    html = page(judged("$a=b$", ["wrong"]))
    for status, count in {"wrong": 1, "proved": 0}.items():
        assert f'id="show-{status}" checked> {count} {status}</label>' in html
        assert f"body:has(#show-{status}:not(:checked)) .{status} " in html


def test_the_name_of_a_trusted_file_stays_text():
    html = page(judged("$a=b$", ["given"], name="<u>.md", code=Cause.TRUSTED))
    assert "Trusted without proof: &lt;u&gt;.md" in html


@pytest.mark.parametrize(
    "claim",
    ["Selection picks\ncandidate 2", "The risk of $f_1$ is $3$", "$f_2$ is better than $f_1$"],
)
def test_a_claim_in_words_is_painted_whole_and_linked(tmp_path, claim):
    data = "The data: let $y=(0,1)$, $f_1=(0,0)$ and $f_2=(2,2)$."
    html = checked_page(tmp_path, f"{data} {claim}.\n")
    anchor, inside = re.search(
        'class="step wrong worded" id="(.*?)" tabindex="0">(.*?)<span class="verdict">', html
    ).groups()
    assert f'<a href="#{anchor}">' in html
    assert Elements(inside).text == re.sub("[$_]", "", claim).replace("\n", " ")


def test_a_claim_in_a_cell_without_formulas_is_painted_on_its_own_words(tmp_path):
    cells = ["Let $y=(0,1)$, $f_1=(0,0)$ and $f_2=(2,2)$.", "Selection picks candidate 2."]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_markdown_cell, cells)))
    html = checked_page(tmp_path, nbformat.writes(notebook), "a.ipynb")
    assert 'class="step wrong worded" id="step-4" tabindex="0">Selection picks candidate 2<' in html
    assert '<div class="wording">Selection picks candidate 2</div>' in html


@pytest.mark.parametrize("tex", [r"x \underbrace{a+b}_{c=d} = y", r"x = \left( c = d \right) = y"])
def test_a_step_inside_a_group_does_not_cut_it(tex):
    result = judged(f"${tex}$", ["proved", "wrong"])
    steps = [replace(step, extent=step.sign) for step in result.steps]
    html = page(replace(result, steps=tuple(steps)))
    assert "<code>" not in html
    assert '<span class="step wrong"' in html


def test_a_sign_without_sides_is_painted_whole(tmp_path):
    assert shown(checked_page(tmp_path, r"So $\xrightarrow{n}$")) == "So →n"


def test_references_are_numbered_and_linked():
    text = r"""
    \begin{lemma}[On $x^2$]\label{lem:a} \begin{equation} a \label{eq:a} \end{equation} \end{lemma}
    \begin{align} b \tag{1} \label{eq:b} \\ c \tag{Jensen} && \text{by \eqref{eq:a}} \end{align}
    See Lemma~\ref{lem:a}, \cref{lem:a}, \eqref{eq:a}, (\ref{eq:b}) and \ref{sec:far}."""
    html = page(judged(text, [], name="a.tex"))
    assert shown(html) == (
        "Lemma 1 (On x2). (2)a (1)b (Jensen)cby (2) See Lemma 1, Lemma 1, (2), (1) and sec:far."
    )
    found = Elements(html).found
    anchors = [attributes["id"] for _, attributes in found if "id" in attributes]
    links = [attributes["href"][1:] for tag, attributes in found if tag == "a"]
    assert len(links) == 4
    assert all(anchors.count(link) == 1 for link in links)


def test_a_citation_in_prose_is_shown():
    assert "[freund97]" in page(judged(r"By \cite[p. 3]{freund97}, $a=b$.", ["proved"], "a.tex"))
