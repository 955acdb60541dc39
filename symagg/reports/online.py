"""The report on online weights: what was believed, and predicted, before each observation."""

from symagg.aggregation.online import OnlineWeights
from symagg.render.formulas import decimal, number
from symagg.render.plain import counted
from symagg.render.report import Block, Paragraph, Report, ReportTable
from symagg.reports.candidates import MAX_LISTED, label
from symagg.reports.results import compact


def online_report(online: OnlineWeights) -> Report:
    problem = online.problem
    shown = range(min(len(problem.names), MAX_LISTED))
    header = ["row", *(("weight on ", label(problem, j)) for j in shown), "prediction", "y"]
    rows = []
    for i in range(min(problem.n, MAX_LISTED)):
        values = [*online.weights[i][:MAX_LISTED], online.predictions[i], problem.y[i]]
        rows.append(
            [
                i + 1,
                *(decimal(v) if v.is_number and not v.is_Rational else compact(v) for v in values),
            ]
        )
    blocks: list[Block] = [ReportTable(header, rows)]
    if max(problem.n, len(problem.names)) > MAX_LISTED:
        size = f"{counted(problem.n, 'row')} and {counted(len(problem.names), 'candidate')}"
        blocks.append(Paragraph(f"Of {size}, at most {MAX_LISTED} of each are shown."))
    blocks.append(Paragraph("Mean squared error of the predictions: ", number(online.risk), "."))
    data = {
        "schema": "symagg.online/1",
        "names": problem.names,
        "temperature": online.temperature,
        "loss": online.loss,
        "weights": online.weights,
        "predictions": online.predictions,
        "risk": online.risk,
    }
    return Report("Online weights", blocks, data)
