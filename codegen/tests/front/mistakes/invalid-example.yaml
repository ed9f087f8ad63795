toolspec: 1
tools:
  search:
    input:
      keyword: { type: string, minLength: 1, examples: [""] }
    output:
      count: integer
    examples:
      - input:
          keywrod: mcp
        output:
          count: many
  ping:
    examples: [{ input: {}, output: {} }]
