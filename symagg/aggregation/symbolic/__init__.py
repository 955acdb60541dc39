"""Optima as formulas in the symbols of a problem, case by case."""
