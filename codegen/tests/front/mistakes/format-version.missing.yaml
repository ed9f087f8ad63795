tools:
  search: {}
