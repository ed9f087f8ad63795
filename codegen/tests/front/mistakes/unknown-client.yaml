toolspec: 1
clients: [opnai, vs-code, emacs]
