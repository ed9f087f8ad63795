toolspec: 1
resources:
  no_scheme: { uri: guide }
  space: { uri: "docs://the guide" }
  unclosed: { uri: "docs://{page", input: { page: string } }
  adjacent: { uri: "docs://{a}{b}", input: { a: string, b: string } }
  operator: { uri: "docs://x{/a}", input: { a: string } }
  twice: { uri: "id://{id}/{id}", input: { id: string } }
  fine: { uri: "docs://{+path}{?page}", input: { path: string, page: { type: integer, default: 1 } } }
