toolspec: 1
errors:
  no_such_ticket: { description: There is no such ticket. }
tools:
  get_ticket:
    errors: [no_such_tiket, busy]
