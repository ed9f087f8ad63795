toolspec: 1
env:
  API_URL: { description: Where the upstream is. }
services:
  api: { url: "{env.API_URL}" }
types:
  Query:
    properties:
      project: { type: string, description: Whose tickets to list. }
      state: { type: string, description: Only tickets in this state. }
  Tickets:
    properties:
      tickets:
        type: array
        description: The project's tickets.
        items:
          properties:
            id: string
            title: string
            priority: { enum: [low, normal, high] }
            hours: number
            labels: { type: array, items: string }
            owner: { properties: { name: string, notify: boolean } }
lint: { missing-description: allow }
tools:
  list_tickets:
    description: List tickets, through a binding.
    input: Query
    output: Tickets
    http: GET /projects/{project}/tickets
  list_tickets_by_hand:
    description: List tickets, through a handler that makes the same request.
    input: Query
    output: Tickets
  read_tickets:
    description: Read tickets from a file, with a program that does next to nothing.
    input:
      file: { type: string, description: "Where they are, such as tickets.json." }
    output: Tickets
    command: [cat, "{file}"]
