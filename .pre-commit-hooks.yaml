- id: alinea-review
  name: alinea review
  description: Suggests where to split a paragraph, and where to join two.
  entry: alinea review --check
  language: python
  files: '(?i)\.(md|markdown|txt)$'
  exclude: '(?i)(^|/)(requirements|constraints|cmakelists|robots|licen[cs]e)[^/]*$'
  # One process loads the model once, and uses every core.
  require_serial: true
