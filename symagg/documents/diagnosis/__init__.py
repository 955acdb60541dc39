"""From obligations to verdicts, by named rules. It asks the prover, and cannot make a proof."""
