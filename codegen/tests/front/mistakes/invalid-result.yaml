toolspec: 1
types:
  Page:
    properties:
      total: integer
      items: { type: array, items: { properties: { id: integer } } }
tools:
  misspelt:
    output: Page
    command: { run: [list], result: { totl: $.count, items: $.data } }
  incomplete:
    output: Page
    command: { run: [list], result: { items: { each: $.data, limit: ten } } }
  mistyped:
    output: Page
    command: { run: [list], result: { total: count, items: { id: $.id } } }
  not_an_object:
    output: Page
    command: { run: [list], result: "$.data[*]" }
  lines:
    output: { names: { type: array, items: string } }
    command: { run: [ls], parse: lines }
  inside_lines:
    output: { name: string, total: integer }
    command: { run: [ls], parse: lines, result: { name: $.name, total: { header: X-Total } } }
