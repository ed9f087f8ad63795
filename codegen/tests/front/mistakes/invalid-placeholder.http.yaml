toolspec: 1
env:
  TENANT: { description: The tenant., optional: true }
services:
  api: { url: "https://{host}.example.com" }
tools:
  search:
    input:
      id: { type: integer, nullable: true }
      text: string
      owner: { type: string, optional: true }
      labels: { type: array, items: string }
      filter: { properties: { state: string } }
      extra: any
      size: integer
    http:
      method: POST
      path: /{env.TENANT}/{id}/{$}
      query:
        a: "{text} owner:{owner}"
        b: "labels:{labels}"
        c: "filter:{filter}"
        d: "extra:{extra}"
        ...: "{text}"
      encoding: binary
      body: "{size}"
  other_spellings:
    input: { project: string, id: integer }
    http: GET /projects/:project/tickets/{{id}}
