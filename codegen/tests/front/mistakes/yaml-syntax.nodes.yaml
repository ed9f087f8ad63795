toolspec: 1
types:
  Name:
    <<: 5
    type: string
    description: !important read this
    [a]: b
