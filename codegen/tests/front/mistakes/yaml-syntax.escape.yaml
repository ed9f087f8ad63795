toolspec: 1
types:
  Pin: { type: string, pattern: "^\d+$" }
