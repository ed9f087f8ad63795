toolspec: 1
services:
  api: { url: https://api.example.com, query: { format: json } }
tools:
  forgotten:
    input: { author: string }
    command: [git, log]
  open:
    openInput: true
    command: [git, log]
  beside_a_body:
    input: { title: string, labels: string }
    http: { method: POST, path: /tickets, body: { subject: "{title}" } }
  beside_text:
    input: { text: string }
    http: { method: PUT, path: /note, encoding: text }
  partly_named:
    input: { filter: { properties: { state: string, owner: string } } }
    http: GET /tickets/{filter.state}
  taken:
    input: { format: string }
    http: GET /tickets
