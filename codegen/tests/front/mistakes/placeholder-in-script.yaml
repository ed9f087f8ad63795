toolspec: 1
tools:
  shell:
    input: { name: string }
    command:
      - /usr/bin/env
      - bash
      - -euc
      - |
        cd logs
        grep {name} app.log
  python:
    input: { name: string }
    command: [python3.12, -c, "print('{name}')"]
  piped:
    input: { name: string }
    command: { run: [sh], stdin: "echo {name}" }
