toolspec: 1
services:
  api: { url: https://api.example.com }
tools:
  both:
    http: GET /tickets
    command: [tickets]
  no_output:
    http:
      method: GET
      path: /tickets
      query: { file: { value: a, filename: a.txt } }
      failure: { if: $.errors, unless: $.ok }
      result: $.data
