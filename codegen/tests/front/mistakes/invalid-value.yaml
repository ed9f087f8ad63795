toolspec: 1
server: { name: "", repair: maybe }
lint: { missing-description: off }
types:
  Name: { type: string, minLength: -1, maxLength: "5", description: [a] }
  Size: { type: number, maximum: .inf, multipleOf: 0 }
  Id: { type: string, rust: { type: "&str" } }
  None: { anyOf: [] }
tools:
  search:
    annotations: { readOnlyHint: sure }
    icons: [{ src: icon.png, theme: blue }]
    timeout: 30
    scopes: [read write]
  fetch: Fetch a page.
