toolspec: 1
types:
  Shape:
    discriminator: kind
    oneOf:
      - properties: { kind: { const: dot } }
      - properties: { kind: { enum: [line, dot] } }
