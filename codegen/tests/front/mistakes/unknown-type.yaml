toolspec: 1
types:
  Level: { enum: [info, warn] }
tools:
  logs:
    input:
      level: { type: Levle, default: info }
      since: Instant
      text: The text to look for.
    output: Page
    examples: [{ input: { since: 1, text: a }, output: {} }]
  count:
    input:
      level:Level
  draw:
    input:
      kind: circle
