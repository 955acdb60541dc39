"""An instructor's own exercises, written as data. A file becomes a `Kind` like any other."""

from symagg.exercises.authored.file import is_exercise_file
from symagg.exercises.authored.variants import load_kind

__all__ = ["is_exercise_file", "load_kind"]
