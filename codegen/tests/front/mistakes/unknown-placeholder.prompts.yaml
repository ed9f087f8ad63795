toolspec: 1
prompts:
  ask:
    input: { topic: string }
    messages:
      - user: Explain {topci}.
      - user: { resource: "docs://{subject}" }
resources:
  page: { uri: "docs://{name}" }
  ticket: { uri: "tickets://{porject}", input: { project: string }, text: "Ticket {id}." }
