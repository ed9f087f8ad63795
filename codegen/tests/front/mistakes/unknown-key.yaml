toolspec: 1
sever: { name: search }
types:
  Page: { propertes: { size: { type: integer, optinal: true } } }
  Nested: { street: string }
  Note: { type: string, description: A note, for example: this }
tools:
  search:
    annotations: { readonly: true, category: web }
    retries: 3
    input: Page
    examples: [{ input: {} }]
