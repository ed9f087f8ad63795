toolspec: 1
types:
  Color: { description: One of red, green, or blue, type: string }
  Id: { type: string, description: The id, optional }
