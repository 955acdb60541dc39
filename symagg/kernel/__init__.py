"""All that must be trusted for "proved" and "wrong", once a statement is made explicit.

`proof.check` accepts a certificate or refuses it, and `refutation.refute` does so with a model.
Nothing else constructs a `Proof` or a `Refutation`, and nothing here searches for one.
"""
