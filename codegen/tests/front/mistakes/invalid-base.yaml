toolspec: 1
types:
  Labels: { additionalProperties: string }
tools:
  tag: { input: [Labels, string] }
