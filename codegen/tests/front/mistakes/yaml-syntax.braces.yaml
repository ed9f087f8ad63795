toolspec: 1
types:
  Pin: { type: string, pattern: ^[0-9]{4}$ }
