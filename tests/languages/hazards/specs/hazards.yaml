toolspec: 1
server: { name: hazards, title: "\"Hazards\" `\n", instructions: "Two\nlines." }
types:
  # Names that a generated package has for itself, or would derive twice.
  Args: { anyOf: [string, boolean] }
  Level: { enum: [info, infoX, "null"] }
  LevelInfo: { enum: [x] }
  Old: { deprecated: Use Point., properties: { id: { type: integer, deprecated: true } } }

  # Types that stand for others.
  Point: { properties: { x: { type: integer, default: 1e1 }, y: { type: number, default: -0.0 } } }
  Place: Point
  Corner: { type: Place, schema: { required: [x] } }
  Quiet: { type: Level, enum: [info] }
  Blob: { schema: { not: { const: 0 } } }
  Maybe: { type: string, nullable: true }
  Node: { properties: { next: { type: Edge, optional: true, nullable: true } } }
  Edge: Node
  Nest: { type: array, items: Nest }
  Narrow: { type: Args, schema: { not: { const: "" } } }

  Mixed:
    anyOf:
      - Args
      - { type: Point, schema: { required: [y] } }
      - Place
      - { type: array, items: Maybe, nullable: true }
      - { type: array, prefixItems: [Point, integer] }
      - { enum: [1, 2] }
      - Blob
  Tagged:
    oneOf:
      - properties: { kind: { const: a } }
        additionalProperties: integer
      - oneOf:
          - properties: { kind: { const: b }, n: { const: 1 } }
          - properties: { kind: { const: b }, n: { const: 2 } }
  Ruled: { type: Tagged, schema: { items: { minimum: 1 } } }
  AUnionWhoseNameIsSoLongThatGofmtBreaksItsMethods: { anyOf: [string, integer] }
tools:
  parse:
    description: Its types are named like the look-up by name.
    input:
      validate: { type: string, optional: true }
      MarshalJSON: { type: string, optional: true }
      additional_properties: { type: string, optional: true }
      limit: { type: integer, default: 1 }
      get_limit: { type: integer, optional: true }
    output: { ok: boolean }
  read_byte:
    description: A method whose signature `go vet` has views on.
    deprecated: true
    input: Old
  holders:
    description: Each way to hold absent, null and a default.
    input:
      corner: { type: Corner, optional: true }
      quiet: { type: Quiet, default: info }
      level: { type: Level, nullable: true, default: infoX }
      blob: { type: Blob, default: { a: [1] } }
      maybe: { type: Maybe, default: x }
      list: { type: array, items: Maybe, nullable: true, default: [null] }
      node: { type: Node, optional: true }
      nest: { type: Nest, optional: true }
      narrow: { type: Narrow, nullable: true, default: true }
      mixed: { type: Mixed, optional: true }
      flags: { type: array, items: { enum: [true] }, optional: true }
      sizes: { enum: [0.5, 2], default: 2 }
      huge: { enum: [9007199254740993, 0.5], optional: true }
      loose: { enum: [a, 1], open: true, optional: true }
      large: { type: number, maximum: 9223372036854775808, optional: true }
  required:
    description: What is nil in Go when it is not set.
    input:
      list: { type: array, items: string }
      map: { type: object, additionalProperties: number }
      anything: any
      either: Args
  tagged:
    description: A tagged union with an open member and a union in it.
    input: Tagged
    output: Tagged
  rules:
    description: Patterns and formats inside a rule.
    input:
      word: { schema: { not: { pattern: '^(?=\d)' }, format: semver }, optional: true }
      ruled: { type: Ruled, optional: true }
      regex: { schema: { format: regex }, optional: true }
      keys: { schema: { patternProperties: { '^\s$': false }, items: { format: email } }, optional: true }
