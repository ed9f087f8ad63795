toolspec: 1

# Tools.
tools: {}
