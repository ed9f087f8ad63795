toolspec: 1
tools:
  search:
    description: Search.
    input: [{ limit: integer }, { limit: number }]
    description: Search again.
