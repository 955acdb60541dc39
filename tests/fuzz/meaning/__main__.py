"""Fuzz the meaning of statements: python -m tests.fuzz.meaning COUNT [START]

Each seed from START gives one statement. Disputes and slow statements are printed as they come.
"""

import argparse
import sys

from tests.fuzz.meaning.campaign import attempt, table

parser = argparse.ArgumentParser(prog="python -m tests.fuzz.meaning", description=__doc__)
parser.add_argument("count", type=int)
parser.add_argument("start", type=int, nargs="?", default=0)
options = parser.parse_args()

results = []
for seed in range(options.start, options.start + options.count):
    results.append(result := attempt(seed))
    if result.objection or result.seconds > 2:
        note = result.objection or f"took {result.seconds:.1f} s"
        print(f"seed {seed}: {note}\n    prove(**{result.arguments})", flush=True)
print(table(results))
print(len({str(result.arguments) for result in results}), "distinct statements")
sys.exit(any(result.objection for result in results))
