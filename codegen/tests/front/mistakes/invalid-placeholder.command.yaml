toolspec: 1
tools:
  chosen:
    input: { name: string }
    command:
      run: ["bin/{name}"]
      dir: "{name}"
      env: { PATH: "{name}:/bin", LD_PRELOAD: "{name}" }
  behind_env:
    input: { name: string }
    command: [env, "PATH={name}", "{name}"]
  shifted:
    input: { from: { type: string, optional: true }, to: string }
    command: [git, diff, "{from}", "{to}"]
  two_lists:
    input: { keys: { type: array, items: string }, values: { type: array, items: string } }
    command: [set, [--pair, "{keys}", "{values}"]]
