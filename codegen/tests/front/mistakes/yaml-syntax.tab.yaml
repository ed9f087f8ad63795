toolspec: 1
tools:
	search: {}
