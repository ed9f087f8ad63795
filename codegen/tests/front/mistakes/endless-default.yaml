toolspec: 1
types:
  Node: { properties: { next: { type: Node, default: {} } } }
