toolspec: 1
tools:
  query:
    input:
      region: { type: string, x-mcp-header: Region }
      zone: { type: string, x-mcp-header: region }
      price: { type: number, x-mcp-header: Price }
      user: { type: string, x-mcp-header: User Name }
      tags: { items: { type: string, x-mcp-header: Tag } }
