"""The grammar of claims in words: a subject, what is said of it, and at what temperature.

A predicate is a tuple of comparisons, in which `Who.SELF` stands for its subject. One without
that is a claim made in passing, as in "below both risks of 1/2".
"""
