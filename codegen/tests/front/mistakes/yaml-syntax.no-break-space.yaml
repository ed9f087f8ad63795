toolspec: 1
tools:
  search:
    description: Search.
    input: {}
