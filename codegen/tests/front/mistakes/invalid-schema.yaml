toolspec: 1
types:
  Odd: { schema: { type: text } }
  Far: { schema: { $ref: other.json } }
