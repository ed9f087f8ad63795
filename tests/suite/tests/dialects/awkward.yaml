# Inputs that a dialect could easily get wrong.
toolspec: 1
types:
  Tree:
    description: A node.
    properties:
      label: { type: string, optional: true, maxLength: 8 }
      children: { type: array, items: Tree, default: [] }
      left: { type: Tree, optional: true, title: Left, minProperties: 1 }
  Change:
    oneOf:
      - description: Makes one.
        properties:
          kind: { const: create }
          title: string
          due: { type: string, format: date, nullable: true }
          note: { type: string, optional: true }
      - properties:
          kind: { enum: [update, replace] }
          title: { type: array, items: string, optional: true }
          id: integer
      - properties: { kind: { const: delete }, id: integer }
  Target:
    anyOf:
      - properties: { id: integer, depth: { type: integer, default: 1 } }
      - properties: { name: string, parent: { type: string, nullable: true } }
  Ruled:
    properties:
      from: { type: integer, optional: true }
      to: { type: integer, optional: true }
    schema:
      $defs: { both: { required: [from, to] } }
      if: { required: [from] }
      then: { $ref: "#/$defs/both" }
tools:
  tree: { input: Tree }
  tagged_root: { description: Change a ticket., input: Change }
  untagged_root: { input: Target }
  ruled_root: { input: Ruled }
  nested:
    input:
      changes: { type: array, items: Change, minItems: 2, maxItems: 3 }
      target: { type: Target, optional: true }
      range: { type: Ruled, optional: true }
      pair: { type: array, prefixItems: [{ type: string, description: A name. }, Target], optional: true }
      lists:
        optional: true
        anyOf:
          - { type: array, items: { properties: { a: string, b: { type: string, optional: true } } } }
          - { type: array, items: { properties: { c: string, d: { type: string, optional: true } } } }
  keywords_as_names:
    description: ""
    input:
      minimum: { type: integer, minimum: 1, default: 5, deprecated: true, x-unit: rows }
      properties: { properties: { default: { type: string, default: pattern } }, default: {} }
      description: { enum: [1, 2.5, auto, null], default: auto }
  rules:
    input:
      overlap: { oneOf: [{ type: integer, multipleOf: 2 }, { type: integer, multipleOf: 3 }] }
      negated: { type: string, optional: true, schema: { not: { pattern: ^x } } }
      branches: { type: string, optional: true, schema: { if: { minLength: 3 }, then: { pattern: ^a } } }
      either: { type: string, optional: true, schema: { anyOf: [{ maxLength: 1 }, { pattern: ^a }] } }
      anchored: { type: string, optional: true, schema: { $ref: "#a", $defs: { a: { $anchor: a, maxLength: 3 } } } }
      word: { type: string, optional: true, pattern: '\bword\b', format: uri-reference }
  free:
    input:
      anything: any
      listed: { enum: [[1], { a: 1 }], optional: true }
      labels: { type: object, additionalProperties: { type: string, maxLength: 3 }, optional: true }
      patterned:
        optional: true
        schema: { type: object, patternProperties: { ^x: { type: integer } }, additionalProperties: false }
  clearable:
    input:
      owner: { type: string, optional: true, nullable: true }
