toolspec: 1
types:
  Id: { type: string, pattern: "([a-z", examples: [a] }
