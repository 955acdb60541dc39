"""`symagg solve` on long CSV files of 17-digit values: time and peak memory."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.least_squares import data
from benchmarks.timing import command_row

CANDIDATES, BLOCK = 20, 50_000


def write(path, n):
    with path.open("w") as file:
        file.write(",".join(["y", *(f"f{j}" for j in range(1, CANDIDATES + 1))]) + "\n")
        for seed in range(n // BLOCK):
            matrix, y = data(BLOCK, CANDIDATES, seed)
            np.savetxt(file, np.column_stack([y, matrix]), fmt="%.17g", delimiter=",")


def rows():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.csv"
        for n in (100_000, 1_000_000):
            write(path, n)
            yield command_row(f"`symagg solve`, CSV of {n:,} × {CANDIDATES}", "solve", str(path))
