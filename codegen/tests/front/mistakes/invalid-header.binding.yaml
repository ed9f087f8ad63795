toolspec: 1
services:
  api:
    url: https://api.example.com
    headers:
      Host: other.example.com
      Api Key: a
      X-Note: |
        text
tools:
  list:
    http: { method: GET, path: /, headers: { ...: "{$}" }, cookies: { "a=b": c } }
