toolspec: 1
types:
  Pin: { type: string
  Name: string
