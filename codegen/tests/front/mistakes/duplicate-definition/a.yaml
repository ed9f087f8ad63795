toolspec: 1
server: { name: a }
types: { Id: string }
tools: { ping: {} }
