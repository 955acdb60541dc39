"""From a tree of blocks to obligations: each step with what is in scope. No verdict enters."""
