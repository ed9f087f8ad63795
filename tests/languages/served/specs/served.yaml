# Settings that only a server acts on.
toolspec: 1
lint: { missing-description: allow, missing-example: allow }
server: { repair: true, ignoreKeys: [reason] }
tools:
  wait:
    timeout: 50ms
  count:
    input:
      range:
        properties:
          to: { type: integer, renamedFrom: upto }
