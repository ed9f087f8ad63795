toolspec: 1
prompts:
  listed: { arguments: [name: topic] }
  written:
    messages:
      - { role: user, content: Hello. }
      - system: Be brief.
resources:
  page: { uriTemplate: "docs://{name}", input: { name: string } }
