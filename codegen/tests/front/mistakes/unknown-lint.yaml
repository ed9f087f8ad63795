toolspec: 1
lint: { missing_descriptions: allow }
tools:
  ping: { description: Answer., lint: { unknown-type: allow } }
