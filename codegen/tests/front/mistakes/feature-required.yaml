toolspec: 1
types:
  Odd: { schema: { not: { multipleOf: 2 } } }
