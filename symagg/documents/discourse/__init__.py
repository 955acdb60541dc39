"""From a document's prose and formulas to a tree of blocks. The only stage that sees English."""
