toolspec: 1
types:
  User: { properties: { id: string }, additionalProperties: false }
  Order: { properties: { id: integer }, additionalProperties: true }
  Both: { extends: [User, Order] }
