"""Run `python -m benchmarks [TOPIC ...]` and print the ratios as Markdown tables."""

import compileall
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# As pip does on installing, so that no timed process has to compile the source.
compileall.compile_dir(Path(__file__).parents[1] / "symagg", quiet=1)

modules = pkgutil.iter_modules([str(Path(__file__).parent)])
topics = [m.name for m in modules if not m.ispkg and m.name not in ("__main__", "timing")]
if unknown := set(sys.argv[1:]) - set(topics):
    sys.exit(f"no topic {', '.join(sorted(unknown))}; choose from {', '.join(topics)}")

for topic in sys.argv[1:] or topics:
    print(f"\n### {topic}\n\n| Job | symagg | Peer | Its time | Its time ÷ ours |")
    print("|---|--:|---|--:|--:|")
    for row in import_module(f"benchmarks.{topic}").rows():
        job = f"{row.job} ({row.note})" if row.note else row.job
        ratio = f"{row.theirs:.3g} s | {row.theirs / row.ours:.3g}" if row.theirs else "|"
        print(f"| {job} | {row.ours:.3g} s | {row.peer} | {ratio} |", flush=True)
