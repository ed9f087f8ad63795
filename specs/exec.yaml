toolspec: 1

types:
  Backoff:
    description: How long to wait before each retry.
    discriminator: kind
    oneOf:
      - description: The same wait every time.
        properties:
          kind: { const: fixed, description: The kind of backoff. }
          delay_ms: { type: integer, minimum: 0, maximum: 10000, description: "The wait, in milliseconds." }
      - description: A wait that doubles every time.
        properties:
          kind: { const: exponential, description: The kind of backoff. }
          initial_ms: { type: integer, minimum: 1, maximum: 5000, description: "The first wait, in milliseconds." }

  Outcome:
    description: How the program ended.
    discriminator: kind
    oneOf:
      - description: It exited by itself.
        properties:
          kind: { const: exited, description: The kind of ending. }
          code: { type: integer, description: Its exit status. Zero is success. }
      - description: A signal ended it.
        properties:
          kind: { const: signaled, description: The kind of ending. }
          signal: { type: integer, description: The number of the signal. }
      - description: It ran out of time, and was killed.
        properties:
          kind: { const: timed_out, description: The kind of ending. }
          after_seconds: { type: number, description: "The time that it was allowed, in seconds." }

errors:
  cannot_run:
    description: The program is allowed, but this machine could not run it. Tell the operator.
    data:
      program: { type: string, description: The program that was asked for. }
      reason:
        enum: [not_installed, not_executable, other]
        description: Why it did not run. The message has the system's own words.

tools:
  exec_command:
    title: Run a program
    description: >-
      Run one of the programs that the operator has allowed, and return what it printed. There is no
      shell: quotes, pipes and wildcards are passed on as plain text. A refusal lists the allowed programs.
    # What a call can do depends on the operator's allow-list, so the hints assume the worst.
    annotations: { readOnlyHint: false, destructiveHint: true }
    scopes: ["exec:run"]
    timeout: 5m
    errors: [cannot_run]
    input:
      program:
        type: string
        minLength: 1
        maxLength: 1024
        description: The program alone, spelt as the allow-list spells it.
        examples: [uptime]
      args:
        type: array
        items: { type: string, maxLength: 4096, pattern: '^[^\x00]*$' }
        maxItems: 64
        default: []
        description: Its arguments, one to an item.
        examples: [[--pretty]]
      timeout_seconds:
        type: number
        exclusiveMinimum: 0
        maximum: 60
        default: 10
        description: Time allowed for each attempt, in seconds.
      retries:
        type: integer
        minimum: 0
        maximum: 3
        default: 0
        description: How many more attempts to make while the program fails or times out.
      backoff:
        type: Backoff
        default: { kind: fixed, delay_ms: 200 }
    output:
      outcome: Outcome
      stdout: { type: string, description: What the last attempt printed to standard output. }
      stderr: { type: string, description: What the last attempt printed to standard error. }
      truncated: { type: boolean, description: Whether either stream was cut at 64 KiB. }
      attempts: { type: integer, minimum: 1, description: How many times the program ran. }
    examples:
      - input: { program: uname, args: [-s] }
        output: { outcome: { kind: exited, code: 0 }, stdout: "Linux\n", stderr: "", truncated: false, attempts: 1 }
      - description: Try up to three times, waiting 100 ms and then 200 ms.
        input: { program: uptime, retries: 2, backoff: { kind: exponential, initial_ms: 100 } }
