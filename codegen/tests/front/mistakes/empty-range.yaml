toolspec: 1
types:
  Name:
    type: string
    minLength: 5
    maxLength: 2
  SameMistake: { type: Name, maxLength: 1 }
  Between: { type: integer, exclusiveMinimum: 1, exclusiveMaximum: 2 }
  Point: { type: number, minimum: 1, exclusiveMaximum: 1 }
  Huge: { type: integer, minimum: 9223372036854775808 }
  Tens: { type: integer, minimum: 1, maximum: 9, multipleOf: 10 }
  Small: { type: integer, maximum: 5 }
  Large: { type: Small, minimum: 6, examples: [6] }
  Pair: { prefixItems: [number, number], minItems: 3 }
  Flags: { items: boolean, uniqueItems: true, minItems: 3 }
  Crowded: { properties: { a: any, b: any }, maxProperties: 1 }
  Lower: { properties: { Name: any }, propertyNames: { pattern: "^[a-z]+$" } }
