toolspec: 1
services:
  tickets: { url: https://tickets.example.com }
  wiki: { url: https://wiki.example.com }
tools:
  misspelt:
    http: { service: ticket, method: GET, path: /tickets }
  undeclared:
    http: { service: chat, method: GET, path: /rooms }
  unnamed:
    http: GET /pages
