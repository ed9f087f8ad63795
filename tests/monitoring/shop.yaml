toolspec: 1
server: { name: shop, version: 1.2.3, repair: true }
lint: { missing-description: allow }
env:
  SHOP_URL: { description: The API. }
services:
  shop: { url: "{env.SHOP_URL}" }
tools:
  get_item:
    renamedFrom: fetch_item
    input:
      id: { type: string, renamedFrom: sku }
      limit: { type: integer, maximum: 50, optional: true }
      verbose: { type: boolean, optional: true, deprecated: true }
    http:
      method: GET
      path: /items/{id}
      query: { limit: "{limit}", verbose: "{verbose}" }
  own_trace:
    http:
      method: GET
      path: /items/own
      headers: { traceparent: written-in-the-spec }
  show_trace:
    deprecated: true
    command: [printenv, TRACEPARENT, TRACESTATE]
prompts:
  welcome:
    messages:
      - user: { resource: "docs://guide" }
resources:
  guide: { uri: "docs://guide", text: Be brief. }
