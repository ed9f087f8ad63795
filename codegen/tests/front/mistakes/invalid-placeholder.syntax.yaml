toolspec: 1
tools:
  show:
    input: { id: string, all: boolean }
    command:
      - show
      - {id}
      - "{id"
      - "id}"
      - "{}"
      - "{$.id}"
      - "{ id }"
      - "{+id}"
      - "{id[*]}"
      - '{"id": 1}'
      - { if: "{all}", then: --all }
      - { if: env.DEBUG, then: --debug }
