toolspec: 1
types:
  Empty: { enum: [] }
  Twice: { enum: [1, 1.0] }
  Mixed: { type: integer, enum: [1, auto] }
  Short: { enum: [a, abc], maxLength: 2 }
  Level: { enum: [info, warn] }
  Loud: { type: Level, const: wran }
