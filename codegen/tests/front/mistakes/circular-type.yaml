toolspec: 1
types:
  A: B
  B: { anyOf: [string, A] }
  Parent: { extends: Child }
  Child: { extends: [Parent] }
tools:
  walk: { input: A }
