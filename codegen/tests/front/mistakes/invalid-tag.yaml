toolspec: 1
types:
  Shape:
    discriminator: kind
    oneOf:
      - properties: { radius: number }
      - properties: { kind: string }
      - properties: { kind: { const: dot, default: dot } }
      - string
