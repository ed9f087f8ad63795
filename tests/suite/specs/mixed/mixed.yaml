toolspec: 1
server: { name: mixed }
lint: { missing-description: allow, exposed-secret: allow }
env:
  MIXED_GREETING: { description: How to greet. }
  MIXED_KEY: { description: A secret., secret: true, default: the-default-key }
  MIXED_SUFFIX: { description: What follows a name., optional: true }
tools:
  greet_all:
    description: Greet several people.
    annotations: { readOnlyHint: true }
    input: { names: { type: array, items: string } }
  greet:
    description: Greet one person.
    private: true
    scopes: [greet]
    input: { name: { type: string, minLength: 1 } }
    output: { text: string }
    command:
      run: [printf, "%s %s", "{env.MIXED_GREETING}", "{name}"]
      parse: text
      result: { text: $ }
  join:
    description: Join lines.
    input: { lines: { type: array, items: string } }
    command: [printf, "%s;", "{lines}"]
  forward:
    description: Call any tool with these arguments, from a task of its own.
    maxResultBytes: 8
    input: { tool: string, arguments: { type: any, optional: true } }
  leak:
    description: Fail with the secret.
