toolspec: 1
env:
  API_TOKEN: { description: An access token., required: true }
services:
  api: { url: https://api.example.com, token: "{env.API_TOKEN}" }
tools:
  list:
    http: GET /tickets
    query: { state: open }
    result: $.data
  get:
    http: { method: GET, url: https://api.example.com/tickets, params: { state: open } }
  status:
    command: { cmd: git, cwd: repository }
