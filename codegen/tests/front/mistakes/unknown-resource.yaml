toolspec: 1
resources:
  guide: { uri: "docs://guide", text: Read this. }
  ticket: { uri: "tickets://{project}/{id}", input: { project: string, id: integer } }
prompts:
  ask:
    input: { id: integer }
    messages:
      - user: { resource: "docs://giude" }
      - user: { resource: guide }
      - user: { resource: "tickets://{id}" }
      - user: { resource: "tickets://web/seven" }
      - user: { resource: "tickets://web/{id}" }
