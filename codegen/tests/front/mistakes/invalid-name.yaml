toolspec: 1
generate:
  python: { package: my-tools }
  go: { module: "https://example.com/tools" }
  typescript: { package: "@Acme/tools" }
types:
  string: { type: string, minLength: 1 }
tools:
  web search: { name: Web Search }
