toolspec: 1
errors:
  internal: { description: Something broke. }
  no such ticket: { description: There is no such ticket. }
tools:
  find: { renamedFrom: find tickets }
