toolspec: 1
env:
  API_TOKEN: { description: An access token., secret: true }
services:
  api:
    url: "{env.API_URL}"
    headers: { Authorization: "Bearer {env.API_TOKN}" }
tools:
  search:
    input:
      limit: integer
      filter: { properties: { state: string } }
      env: { properties: { stage: string } }
    http:
      method: GET
      path: /search/{limt}
      query:
        a: "{filter.owner}"
        b: "{limit[0]}"
        c: "{API_TOKEN}"
        d: "{env.stage}"
        e: { if: verbose, then: 1 }
  home:
    command: [sh, -c, "echo ${HOME}"]
