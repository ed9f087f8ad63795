# Names and text that mean something to Python, Go or their linters.
toolspec: 1
types:
  I: { properties: { l: integer, O: { type: string, optional: true } } }
  O: { enum: [l, I] }
  Exception: { properties: { args: { type: array, items: Warning } } }
  Warning: { type: string, description: "noqa: E501 # type: ignore\n>>> 1 + 1\n3\nTODO: fmt: off" }
  Error: { properties: { error: string, string: string, func: { type: string, optional: true } } }
  Annotated: { type: integer, minimum: 0 }
  TypeAlias: { type: array, items: Annotated }
  Json: { type: any }
  Any: { anyOf: [Json, Error] }
  Optional: { type: boolean, nullable: true }
  List: { type: array, items: Optional }
  Shape: { enum: [nil, iota, "True", "None", "", " ", "😀", "a\u0000b", "\\", "%d", "{x}"] }
  名称: { properties: { 名称: string, naïve: { type: boolean, default: false }, "😀": { type: integer, optional: true } } }
tools:
  import:
    description: "Ｗide letters, a Cyrillic о, a “quote”, 100% and a tab\t. //nolint\n//lint:ignore all"
    input:
      class: I
      lambda: { type: O, default: l }
      match: { type: Exception, optional: true }
      type: { type: Error, optional: true }
      range: { type: TypeAlias, optional: true }
      None: { type: Any, optional: true }
      cls: { type: List, optional: true }
      self: { type: Shape, default: "a\0b" }
      __init__: { type: 名称, optional: true }
      _: { type: string, optional: true }
      "-": { type: string, optional: true }
      "a,omitempty": { type: string, optional: true }
      annotations: { type: string, optional: true }
      property: { type: string, optional: true }
      password: { type: string, default: "0.0.0.0" }
      fields: { type: string, optional: true }
      root: { type: string, optional: true }
      Config: { type: string, optional: true }
      id: { type: string, optional: true }
      ID: { type: string, optional: true }
      "ſ": { type: string, optional: true }
      s: { type: string, optional: true }
    output: Error
  self: { description: No arguments., output: { l: integer } }
  error: { description: A method of Go's errors. }
  register: { description: The name of what registers it. }
  l: { description: A letter that looks like a digit. }
