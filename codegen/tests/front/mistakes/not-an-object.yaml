toolspec: 1
types:
  Names: { items: string }
  Maybe: { properties: {}, nullable: true }
tools:
  a: { input: string, output: Names }
  b: { input: Maybe, output: { type: array, items: string } }
