toolspec: 1
types:
  Page: { properties: { size: { type: integer, optional: true, default: 1 } } }
  Size: { type: integer, default: 1 }
  Both: { enum: [a], const: a }
  Shared: { properties: { id: string }, oneOf: [Page] }
  Typed: { type: object, oneOf: [Page] }
  More: { type: Page, properties: { id: string } }
  Open: { properties: {}, open: true }
  Numbers: { type: integer, enum: [1], open: true }
tools:
  search: { input: Page, openInput: true }
