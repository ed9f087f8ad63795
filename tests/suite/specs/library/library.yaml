# Prompts and resources that need no handler, so that they are served both compiled and with no Cargo.
toolspec: 1
server: { name: library }
lint: { missing-description: allow, missing-example: allow, missing-unit: allow }
env:
  LIBRARY_NAME: { description: What the library is called., default: Main Street }

prompts:
  recommend:
    title: Recommend
    description: Recommend books.
    icons: [src: "https://example.com/book.png"]
    input:
      genre: { enum: [Poetry, prose, plays], title: Genre }
      count: { type: integer, minimum: 1, default: 3, renamedFrom: number }
      rating: { type: number, optional: true }
      recent: { type: boolean, default: false }
      note: { type: string, optional: true, examples: [short, sad] }
    messages:
      - user: "{count} of {genre} from {env.LIBRARY_NAME}, {{please}}."
      - user: Rated {rating}.
      - user: { if: recent, then: Only recent ones. }
      - assistant: "{note}"
  show:
    input: { uri: string }
    messages: [user: { resource: "{uri}" }]
  summarize:
    input: { title: string }
    messages:
      - user: { file: rules.md }
      - user: { resource: "books://{title}" }
      - user: { file: ../conformance/pixel.png }
  audit:
    deprecated: true
    messages: [user: { resource: "ledger://all" }]

resources:
  book:
    uri: books://{title}{?page}
    input:
      title: { type: string, examples: [Emma, Ulysses] }
      page: { type: integer, minimum: 1, default: 1 }
    text: Page {page} of {title}.
  newest: { uri: "books://newest", text: The newest. }
  rules: { uri: "docs://rules", file: rules.md, annotations: { audience: [user], priority: 0.5 } }
  cover: { uri: "docs://cover", file: ../conformance/pixel.png }
  shelf:
    uri: shelves://{+path}
    input: { path: string }
    output: { path: { type: string, maxLength: 10 } }
    text: { path: "{path}" }
  ledger:
    uri: ledger://{part}
    scopes: [staff]
    input: { part: { enum: [all, fines] } }
    text: The ledger.
  echo:
    uri: echo://{word}
    input: { word: string }
    command: [echo, "{word}"]
  silence: { uri: "silence://all", command: ["true"] }
  bytes: { uri: "bytes://one", mimeType: image/x-raw, command: [printf, '\377'] }
