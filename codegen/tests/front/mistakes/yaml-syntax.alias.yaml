toolspec: 1
types:
  Tree: &tree { type: array, items: *tree }
