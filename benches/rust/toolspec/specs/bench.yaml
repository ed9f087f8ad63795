toolspec: 1
types:
  Action:
    description: What to do to a ticket.
    oneOf:
      - properties:
          kind: { const: move, description: The kind of action. }
          column: { type: integer, minimum: 0, maximum: 100, description: The column of the board. }
          row: { type: integer, minimum: 0, maximum: 10000, description: The place in the column. }
      - properties:
          kind: { const: comment, description: The kind of action. }
          text: { type: string, maxLength: 500, description: The comment. }
  Ticket:
    description: A ticket, and a change to it.
    properties:
      id: { type: string, pattern: "^[A-Z]{2,5}-[0-9]{1,6}$", examples: [OPS-1], description: Its key. }
      title: { type: string, minLength: 1, maxLength: 200, description: Its title. }
      priority: { enum: [low, normal, high], description: How urgent it is. }
      hours: { type: number, minimum: 0, maximum: 1000, description: The work that is left. }
      labels: { type: array, items: { type: string, maxLength: 50 }, maxItems: 10, description: Its labels. }
      owner:
        description: Who has it.
        properties:
          name: { type: string, minLength: 1, description: Their name. }
          notify: { type: boolean, description: Whether to tell them. }
      action: Action
  Update:
    description: Changes to a project's tickets.
    properties:
      project: { type: string, minLength: 1, description: The project. }
      tickets: { type: array, items: Ticket, maxItems: 1000, description: The tickets. }
  UpdateWithoutPattern:
    description: An update with every check but the pattern.
    properties:
      project: { type: string, minLength: 1, description: The project. }
      tickets:
        type: array
        maxItems: 1000
        description: The tickets.
        items:
          extends: [Ticket]
          properties:
            id: { type: string, description: Its key. }
tools:
  web_search:
    description: Search the web, and return the titles of the pages found.
    annotations: { readOnlyHint: true }
    input:
      keyword: { type: string, minLength: 1, description: What to look for. }
      limit: { type: integer, minimum: 1, maximum: 50, default: 10, description: Most results to return. }
    output:
      titles: { type: array, items: string, description: The matching pages. }
  update_tickets:
    description: Change several of a project's tickets at once.
    annotations: { readOnlyHint: false, destructiveHint: false }
    input: Update
    output:
      hours: { type: number, description: The work that is left in them all. }
