toolspec: 1
resources:
  ticket: { uri: "tickets://{id}", input: { id: integer, project: string } }
