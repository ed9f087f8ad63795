toolspec: 2
gadgets: {}
