toolspec: 1
tools:
  search:
    description: Note: this searches.
