# Names and prose that rustc, clippy or rustdoc could object to. These only have to compile cleanly.
toolspec: 1
types:
  Option:
    enum: [Some, None, Self, "", " ", "-", "--", "+1", "-1", 1.5, { a: 1 }, [1], true, "true", é, É, 🙂, a_b, aB, a-b]
  Result:
    properties:
      self: string
      Self: integer
      super: boolean
      crate: number
      _: any
      "": string
      new: string
      extra: string
      default: { type: string, default: x }
      type: Option
      "r#type": string
      gen: string
      foo: string
      _1: string
      __: string
      a__b: string
    additionalProperties: Result
  String:
    type: string
    description: "```\nnot rust\n```\n\n    indented\n[link] <b> http://example.com */ \r x \u202e\n[^1]: note"
    deprecated: "Use \"other\"\n*/"
  Default: { properties: {} }
  Prefixed: { enum: [StateOn, StateOff, StateIdle], name: State }
  Suffixed: { enum: [read_error, write_error, io_error] }
  Capitals: { enum: [GET, POST, HTTPS] }
  Server: { properties: { server: string, server_id: string, server_name: string } }
  Clone: { enum: [Clone, Error, Target, Output], open: true }
tools:
  server: { description: Serve., input: { a: Result, b: String, c: Default, d: Server, e: Clone } }
  new: { description: "- a\nb\n1. c\nd\n> q\nz\n\tt\n===" }
  from_x: { description: "* * *\n-\n- - - - -", input: { a: Prefixed, b: Suffixed, c: Capitals } }
  into_iter: { description: " ", deprecated: true, input: { baz: { type: string, deprecated: true } } }
  len: { description: "# Safety\n\n# Examples\nfn main() {}" }
  clone: { description: Clone. }
  drop: { description: Drop. }
  as_ref: { description: Borrow. }
  to_string: { description: Print. }
  main: { description: Start. }
