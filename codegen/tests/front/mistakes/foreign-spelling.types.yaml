toolspec: 1
types:
  Count: int
  Nothing: { type: null }
  Maybe: { type: [string, "null"] }
  Names: string[]
  Link: { $ref: "#/$defs/Count" }
  Above: { type: number, minimum: 0, exclusiveMinimum: true }
  Other: { type: string, not: { const: a } }
  Pet: { oneOf: [Person], discriminator: { propertyName: kind } }
  Person:
    properties: { name: string, age: { type: integer, required: false } }
    required: [name]
