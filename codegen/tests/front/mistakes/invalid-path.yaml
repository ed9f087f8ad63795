toolspec: 1
tools:
  list:
    output: { a: any, b: any, c: any }
    command:
      run: [list]
      failure: { unless: ok }
      result:
        a: $.items[?(@.open)]
        b: $..name
        c: $.a b
