# Old names in every place that an input has, and errors whose names are taken in one language or another.
toolspec: 1
lint: { missing-description: allow, missing-example: allow, unused-error: allow }
types:
  Filter:
    properties:
      text: { type: string, optional: true, renamedFrom: query }
      not: { type: Filter, optional: true, renamedFrom: except }
  Target:
    oneOf:
      - properties:
          kind: { const: user, renamedFrom: type }
          login: { type: string, renamedFrom: name }
      - properties:
          kind: { const: team, renamedFrom: type }
          name: string
  Hint:
    anyOf:
      - { name: Later, properties: { after: { type: integer, renamedFrom: wait } } }
      - properties: { never: boolean }
errors:
  no_such_ticket:
    description: There is no such ticket.
    data:
      id: { type: integer, minimum: 1 }
      nearest: { type: array, items: integer, default: [] }
  busy: { description: 'The index is "being rebuilt" \ */', retryable: true, data: Hint }
  tool: { description: Its class would be the base of all. }
  validation_error: { description: Pydantic has such a class. }
  parse_args: { description: It has a name of its own., name: match }
tools:
  find:
    renamedFrom: [search, find-tickets]
    errors: [no_such_ticket, busy]
    openInput: true
    input:
      id: { type: integer, optional: true, renamedFrom: [number, 'no. "é"'] }
      filter: { type: Filter, optional: true, renamedFrom: where }
      targets: { type: array, items: Target, optional: true }
      named: { type: object, additionalProperties: Filter, optional: true }
      pair: { prefixItems: [any, Filter], optional: true }
      hint: { type: Hint, optional: true }
      page: { type: integer, optional: true, deprecated: Use a filter. }
  route:
    deprecated: true
    renamedFrom: forward
    scopes: [write]
    input:
      region: { type: string, x-mcp-header: Region, renamedFrom: zone }
