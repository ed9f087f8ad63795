toolspec: 1
env:
  API_URL: https://api.example.com
errors:
  gone: { description: It is gone., data: { id: integer } }
service: api
services:
  api: { url: api.example.com }
  keyed: { url: "https://api.example.com/?key=1" }
  short: https://api.example.com
tools:
  no_method: { http: /tickets }
  lower_case: { http: get /tickets }
  whole_url: { http: "GET https://api.example.com/tickets" }
  relative: { http: GET tickets }
  query: { http: "GET /tickets?state=open" }
  climbs: { http: GET /../admin }
  words: { http: { method: POST, path: /, encoding: JSON, headers: { A: { value: a, style: form } } } }
  statuses: { http: { method: GET, path: /, errors: { 200: gone, 4XX: gone, 404: gone } } }
  one_line: { command: "git log --max-count={limit}" }
  pipeline: { command: "ls | wc -l" }
  no_commas: { command: [git log --oneline] }
  empty: { command: [] }
  nested: { command: { run: [a, [b, [c]], { d: e }], success: [ok] }, maxResultBytes: 0 }
