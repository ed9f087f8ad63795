toolspec: 1
generate: { python: }
types:
  List: array
  Vague: { description: Anything. }
  Blank:
tools:
  search:
    icons: [{ theme: dark }]
    examples: [{ description: No input. }]
