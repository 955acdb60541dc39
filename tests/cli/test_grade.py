import csv
import json

import openpyxl
import pytest

from tests.cli.running import symagg

CLASS = [
    ["name", "1a", "1b", "2c"],
    ["Ada", "1/(1+e^2)", "1,534", "(2/3, 1/3)"],
    ["=1+1", "1/(1+e^-2)", "1/(1+", ""],
]


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    symagg("exercises", "-k", "risk-correction,interior-optimum", "-o", folder / "week.json")
    return folder / "week-key.json"


def saved(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def marks(path, key):
    return list(
        csv.DictReader(symagg("grade", path, "--key", key, "--format=csv").out.splitlines())
    )


@pytest.mark.parametrize(
    ("answer", "status", "code"),
    [
        ("-0.25", "correct", 0),
        ("-log(e)/4", "correct", 0),
        ("-cosh(0)/4", "correct", 0),
        ("1/4", "incorrect", 1),
        ("(", "invalid", 1),
    ],
)
def test_one_answer(answer, status, code):
    done = symagg("grade", answer, "--expected", "-1/4", "--format", "json")
    assert (done.json["status"], done.status) == (status, code)


def test_one_answer_within_its_exercise(key):
    assert "reversed-sign" in symagg("grade", "1/(1+e^-2)", "--part", "2a").out
    assert "reversed-sign" in symagg("grade", "0.881", "--part", "1(A)", "--key", key).out


def test_a_class_is_marked(tmp_path, key):
    ada, other = marks(saved(tmp_path / "class.csv", CLASS), key)
    assert [ada[column] for column in ("total", "out of", "to review", "2c")] == ["3", "3", "", "1"]
    assert other["name"] == "'=1+1"
    assert [other[column] for column in ("total", "1a", "1b", "2c")] == ["0", "0", "", "0"]
    assert other["to review"] == "1b"
    assert "reversed-sign" in other["1a feedback"]
    assert other["1b feedback"].startswith("invalid")


def test_a_file_as_spreadsheets_save_it_gives_the_same_marks(tmp_path, key):
    clean = marks(saved(tmp_path / "class.csv", CLASS), key)
    rows = [
        ["Week 3"],
        [],
        ["name", "Q1A", "1 (b)", "Exercise 2.c"],
        CLASS[1],
        [],
        CLASS[2][:3],
    ]
    assert marks(saved(tmp_path / "excel.csv", rows, "utf-8-sig", delimiter=";"), key) == clean
    book = openpyxl.Workbook()
    for row in (CLASS[0], ["Ada", 0.1192, 1.534, "2/3; 1/3"]):
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert marks(tmp_path / "class.xlsx", key)[0]["total"] == "3"


def test_rows_that_are_no_students_are_left_out_and_reported(tmp_path, key):
    rows = [
        ["name", "number", "1a (1 point)", "Question 1b: Find the risk."],
        ["", "", "-", "(squared)"],
        ["Points possible", "", "1", "1"],
        ["Marks", "17", "0.119", "1.53"],
        ["name", "number", "1a (1 point)", "Question 1b: Find the risk."],
        ["", "", "0.119", ""],
        ["Absent", "", "", ""],
        ["Total:", "17", "0.238", "1.53"],
        ["Mean", "", "0.119", "1.53"],
    ]
    done = symagg("grade", saved(tmp_path / "class.csv", rows), "--key", key, "--format", "json")
    assert [(s["row"], s["total"]) for s in done.json["students"]] == [(4, 2), (6, 1), (7, 0)]
    assert done.json["skipped"] == [2, 3, 5, 8, 9]


@pytest.mark.parametrize(
    ("part", "answer", "status"),
    [
        ("1b", "ARIMA", "correct"),
        ("1b", "candidate 1 (arima)", "correct"),
        ("1b", "arima_x", "incorrect"),
        ("1c", "arima_x = 1/3, arima = 2/3", "correct"),
        ("1c", "w_arima_x: 2/3, w_arima: 1/3", "incorrect"),
        ("1a", "R(arima_x) = 2/3; R(arima) = 1/3", "correct"),
    ],
)
def test_candidates_may_be_called_by_name(tmp_path, part, answer, status):
    (tmp_path / "p.csv").write_text("y,arima,arima_x\n0,0,1\n1,0,1\n2,2,1\n")
    symagg("exercises", tmp_path / "p.csv", "-o", tmp_path / "p.json")
    arguments = ("--part", part, "--key", tmp_path / "p-key.json", "--format", "json")
    assert symagg("grade", answer, *arguments).json["status"] == status


@pytest.mark.parametrize("candidates", [4, 10])
def test_every_stored_distractor_is_diagnosed(tmp_path, candidates):
    rows = [[(i * 13 + j) ** 3 % 997 for j in range(candidates + 1)] for i in range(12)]
    problem = saved(tmp_path / "p.csv", [["y", *"abcdefghij"[:candidates]], *rows])
    symagg("exercises", problem, "--choices", "-o", tmp_path / "w.json")
    arguments = ("--part", "1f", "--key", tmp_path / "w-key.json", "--format", "json")
    grades = [symagg("grade", letter, *arguments).json for letter in "ABCD"]
    assert sorted((g["status"], bool(g["mistakes"])) for g in grades) == [
        ("correct", False),
        *[("incorrect", True)] * 3,
    ]


def test_parts_without_a_column_are_reported(tmp_path, key):
    done = symagg("grade", saved(tmp_path / "class.csv", CLASS), "--key", key, "--format", "json")
    assert done.json["missing"] == ["1c", "1d", "2a", "2b", "2d"]
    assert done.json["students"][1]["details"] == ["=1+1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,score\nAda,1\n", "no row names the parts"),
        ("name,1a,7z\nAda,1,1\n", "no part 7z"),
        ("name,1a,1(a)\nAda,1,1\n", "two columns"),
        ("name,2c\nAda,(2/3, 1/3)\n", "row 2: there are 3 cells"),
        ("name,1a\n", "no students"),
        ('name,1a,1b\nAda,"1,2\nBen,3,4\nCy,5,6\n', "row 2: the quote"),
        ("1a,0.119\n1b,1.53\n", "no table of a class"),
        ('{\n "source": [\n  "# 1a: ",\n  "x"\n ]\n}', "no table of a class"),
    ],
)
def test_a_bad_class_file_is_explained(tmp_path, key, text, cause):
    (tmp_path / "class.csv").write_text(text)
    done = symagg("grade", tmp_path / "class.csv", "--key", key)
    assert done.status == 2
    assert cause in done.err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("symagg.key/1", "symagg.sheet/1", "not a key"),
        ('"parts"', '"pieces"', "damaged"),
        ('"1/(1 + exp(2))"', "7", "damaged"),
        ("1/(1 + exp(2))", "1/(1 +", "part 1a"),
        ("{", "", "not JSON"),
    ],
)
def test_a_bad_key_is_explained(tmp_path, key, old, new, cause):
    (tmp_path / "key.json").write_text(key.read_text().replace(old, new))
    done = symagg("grade", saved(tmp_path / "class.csv", CLASS), "--key", tmp_path / "key.json")
    assert done.status == 2
    assert cause in done.err


def test_an_edited_answer_is_honoured_and_no_longer_diagnosed(tmp_path, key):
    document = json.loads(key.read_text())
    document["exercises"][0]["parts"][0]["answer"] = {"exact": "1/2"}
    (tmp_path / "key.json").write_text(json.dumps(document))
    arguments = ("--part", "1a", "--key", tmp_path / "key.json", "--format", "json")
    assert symagg("grade", "0.5", *arguments).json["status"] == "correct"
    assert symagg("grade", "0.881", *arguments).json["mistakes"] == []


def test_marks_never_replace_the_answers_or_the_key(tmp_path, key):
    answers = saved(tmp_path / "class.csv", CLASS)
    assert {symagg("grade", answers, "--key", key, "-o", p).status for p in (answers, key)} == {2}


@pytest.mark.parametrize("name", ["w.ipynb", "w.tex", "w.md", "w.txt", "w.json"])
def test_a_sheet_is_no_class_file(tmp_path, name):
    symagg("exercises", "-k", "risk-correction", "-o", tmp_path / name)
    done = symagg("grade", tmp_path / name, "--key", tmp_path / "w-key.json")
    assert (done.status, done.out) == (2, "")


def test_a_row_that_sums_up_in_another_language_is_pointed_out(tmp_path, key):
    answers = [
        (0.119, 1.534),
        (0.881, 1.954),
        (0.27, 7.63),
        (0.119, 2.41),
        (0.5, 4.02),
        (0.12, 1.5),
    ]
    means = [round(sum(column) / 6, 4) for column in zip(*answers, strict=True)]
    rows = [["name", "1a", "1b"], *([f"# {k}", *row] for k, row in enumerate(answers))]
    path = saved(tmp_path / "class.csv", [*rows, ["Mittelwert", *means]])
    found = symagg("grade", path, "--key", key, "--format", "json").json
    assert len(found["students"]) == 7
    assert found["notes"][0].startswith("Row 8 is marked, but may be no student's")


def test_an_assumption_serves_one_answer_and_a_class(tmp_path, key):
    arguments = ("grade", "abs(rho)", "--expected", "rho")
    assert (symagg(*arguments).status, symagg(*arguments, "--assume", "rho > 0").status) == (1, 0)
    done = symagg("grade", saved(tmp_path / "c.csv", CLASS), "--key", key, "--assume", "rho >")
    assert done.status == 2
    assert "assumption" in done.err and "key" not in done.err
