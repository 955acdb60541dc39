- id: symagg-check
  name: symagg check
  description: Check the derivations in Markdown, LaTeX and notebooks.
  entry: symagg check --changed
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|tex|sty|ipynb)$
  # One process sees all the files, so a file that another inputs is checked once.
  require_serial: true
