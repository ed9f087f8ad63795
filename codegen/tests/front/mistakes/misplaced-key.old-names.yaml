toolspec: 1
types:
  Id: { type: integer, renamedFrom: Number }
  Shared: { properties: { id: { type: integer, renamedFrom: number } } }
tools:
  find:
    output: [Shared, { total: { type: integer, renamedFrom: count } }]
