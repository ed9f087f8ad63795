# Types and numbers that rustc or clippy could object to. These only have to compile cleanly.
toolspec: 1
types:
  Box: { type: array, items: Box }
  Vec: { type: object, additionalProperties: Vec }
  Json: { anyOf: [{ type: array, items: Json }, string, { type: object, additionalProperties: Json }, { const: null }] }
  Only: { oneOf: [string] }
  Wide: { type: number, minimum: -1.7976931348623157e308, maximum: 3.141592653589793 }
  Nested:
    prefixItems:
      - items: { items: { additionalProperties: { prefixItems: [string, { items: { type: integer, nullable: true } }] } } }
  Uneven:
    oneOf:
      - properties: { k: { const: a } }
      - properties:
          k: { const: b }
          row: { prefixItems: [string, string, string, string, string, string, string, string, string, string, string, string] }
tools:
  many:
    description: Take many arguments.
    input: { a: Box, b: Vec, c: Json, d: Only, e: Wide, f: Nested, g: boolean, h: boolean, i: boolean, j: boolean }
    output: Uneven
  constants:
    description: Have defaults that look like constants.
    input:
      pi: { type: number, default: 3.14159 }
      least: { type: integer, default: -9223372036854775808 }
      zero: { type: number, default: -0.0 }
      large: { type: number, default: 1e300 }
      precise: { type: number, default: 0.1234567890123456789 }
  zeros:
    description: Have only the defaults that Rust would derive.
    input:
      list: { type: array, items: string, default: [] }
      count: { type: integer, default: 0 }
      flag: { type: boolean, default: false }
      text: { type: string, default: "" }
      none: { type: string, nullable: true, default: null }
