toolspec: 1
env:
  TOKEN: { description: A token., secret: true }
prompts:
  ask:
    input: { topic: string, note: { type: string, optional: true } }
    messages:
      - user: {topic}
      - user: "{topic}: {note}"
      - user: Use {env.TOKEN}.
      - user: { resource: "docs://{env.TOKEN}" }
      - user: { file: "{topic}.md" }
resources:
  key: { uri: "docs://key", text: "{env.TOKEN}" }
  own: { uri: "docs://own/{env.TOKEN}" }
