toolspec: 1
types:
  Names: { type: array, items: string, maxLength: 3 }
  Count: { type: integer, format: int32 }
  Loose: { type: any, minimum: 1 }
  Few: { type: Names, pattern: a }
  ById: { additionalProperties: string, propertyNames: integer }
