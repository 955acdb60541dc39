"""What is said about each result of `aggregation` and of the prover, as a neutral report."""
