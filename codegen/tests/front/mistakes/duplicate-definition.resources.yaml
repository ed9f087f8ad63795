toolspec: 1
tools: { ticket: {} }
prompts: { ticket: {} }
resources:
  ticket: { uri: "tickets://{id}", input: { id: integer } }
  by_key: { uri: "tickets://{key}", input: { key: string } }
