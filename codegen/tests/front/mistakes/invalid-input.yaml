toolspec: 1
types:
  Open: { type: object, additionalProperties: string }
prompts:
  lists:
    input:
      tags: { type: array, items: string }
      anything: any
      fine: { anyOf: [integer, { const: all }] }
  open: { input: Open }
