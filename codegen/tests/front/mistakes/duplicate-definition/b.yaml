toolspec: 1
server: { name: b }
types: { Id: integer }
tools: { ping: {} }
