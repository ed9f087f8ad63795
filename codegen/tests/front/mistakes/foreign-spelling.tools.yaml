toolspec: 1
tools:
  a:
    inputSchema: { type: object }
    examples: [{ input: { q: x } }]
  b:
    input: { type: object, properties: { q: { type: string } }, required: [q] }
  c:
    input:
      properties: { q: string, name: string }
  d:
    input: { oneOf: [A, B] }
  e:
    readOnlyHint: true
