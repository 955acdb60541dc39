"""A language server that checks documents as they are typed."""
