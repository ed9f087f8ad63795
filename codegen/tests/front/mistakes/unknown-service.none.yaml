toolspec: 1
tools:
  list_tickets:
    http: GET /tickets
