toolspec: 1
server: { name: traps, version: 1.0.0-canary.1 }
types:
  # What generated code imports or defines for itself.
  None: { properties: { ok: boolean } }
  Field:
    description: '"Quoted" \N{x} """ and \'
    properties: { rules: { type: Rules, optional: true } }
  Rules: { type: string, minLength: 1 }
  Literal: { enum: [a, b] }
  Model: { properties: { modelName: Literal } }
  Integer: { type: integer, minimum: 0 }
  Unset: { const: unset }
  Tool: { properties: { issue: Issue } }
  Issue: { type: array, items: boolean }
  Client: { type: object, additionalProperties: Integer }
  Definitions: { enum: [json] }
tools:
  models:
    description: '"Types named like the generated code''s own, in a description that ends with a quote"'
    input:
      none: None
      field: Field
      model: Model
      unset: { type: Unset, optional: true, nullable: true }
      tool: { type: Tool, optional: true }
      client: { type: Client, default: { a: 1 } }
  list:
    description: Fields that hide builtins and a model's own methods.
    input:
      str: { type: string, optional: true }
      list: { type: array, items: string, default: [] }
      bool: { type: boolean, default: true }
      json: { type: any, optional: true }
      copy: { type: integer, default: 1 }
      register: { type: string, optional: true }
      model_dump: { type: string, optional: true }
      "": { type: string, optional: true }
      "it's\\\n": { type: string, optional: true }
  swapped:
    description: Each field's name in code is the other's on the wire.
    input:
      left: { type: string, name: right }
      right: { type: integer, name: left }
  open:
    description: An open object, whose other keys may be spelt like its fields' names in code.
    openInput: true
    input:
      pageSize: { type: integer, default: 20 }
