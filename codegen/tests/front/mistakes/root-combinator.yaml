toolspec: 1
types:
  Key: { anyOf: [{ properties: { id: integer } }, { properties: { name: string } }] }
tools:
  find: { input: Key, output: Key }
