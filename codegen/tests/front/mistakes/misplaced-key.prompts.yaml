toolspec: 1
tools:
  search: { input: { text: { type: string, complete: true } } }
prompts:
  ask:
    messages:
      - user: Hello.
        assistant: Hello.
resources:
  guide: { uri: "docs://guide", text: Read this., command: [cat, guide.md] }
