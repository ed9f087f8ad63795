toolspec: 1
prompts:
  none: { messages: [] }
  bare: { messages: [Hello., user: , user: [a, b]] }
resources:
  guide:
    uri: docs://guide
    mimeType: markdown
    annotations: { audience: everyone, priority: 2, lastModified: yesterday }
