toolspec: 1
lint: { missing-description: allow }
