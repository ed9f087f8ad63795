toolspec: 1
tools:
  search:
    input:
      limit: { type: integer, maximum: 50, default: 100 }
      cursor: { type: string, default: null }
      sizes:
        items: integer
        default:
          - 1
          - two
