toolspec: 1
types:
  Data: object
