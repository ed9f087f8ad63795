toolspec: 1
types:
  Base: { properties: { id: integer } }
  Derived: { extends: Base, properties: { key: { type: string, renamedFrom: id } } }
  Untagged:
    anyOf:
      - properties: { inner: { items: { properties: { text: { type: string, renamedFrom: query } } } } }
      - properties: { inner: { items: { properties: { query: string } } } }
  Agreeing:
    anyOf:
      - properties: { text: { type: string, renamedFrom: query }, a: string }
      - properties: { text: { type: string, renamedFrom: query }, b: string }
      - string
tools:
  find: { renamedFrom: [search, list] }
  list: { renamedFrom: search }
