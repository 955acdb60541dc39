"""Fuzz the meaning of statements: python -m tests.fuzz.meaning COUNT [START] [--theories]

Each seed from START gives one statement, until COUNT different ones are tried. Disputes and slow
statements are printed as they come.
"""

import argparse
import sys
from itertools import count, islice

from tests.fuzz.meaning.campaign import SCALARS, THEORIES, attempts, table

parser = argparse.ArgumentParser(prog="python -m tests.fuzz.meaning", description=__doc__)
parser.add_argument("count", type=int)
parser.add_argument("start", type=int, nargs="?", default=0)
parser.add_argument("--theories", action="store_true", help="matrices, probability and analysis")
options = parser.parse_args()

results, fuzzer = [], THEORIES if options.theories else SCALARS
for result in islice(attempts(fuzzer, count(options.start)), options.count):
    results.append(result)
    if result.objection or result.seconds > 2:
        note = result.objection or f"took {result.seconds:.1f} s"
        print(f"seed {result.seed}: {note}\n    prove(**{result.arguments})", flush=True)
print(table(results))
print(f"{len(results)} distinct statements, from seeds {options.start} to {results[-1].seed}")
sys.exit(any(result.objection for result in results))
