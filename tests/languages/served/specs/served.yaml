# Settings that only a server acts on.
toolspec: 1
lint: { missing-description: allow, missing-example: allow }
server: { repair: true, ignoreKeys: [reason] }
tools:
  wait:
    timeout: 50ms
  list_pages:
    output:
      pages:
        type: array
        uniqueItems: true
        items: { properties: { size: { type: integer, default: 20 } } }
  count:
    input:
      range:
        properties:
          to: { type: integer, renamedFrom: upto }
