toolspec: 1
resources:
  limits: { uri: "a://limits", output: { most: integer }, text: { most: many } }
  prose: { uri: "a://prose", output: { most: integer }, text: Many. }
  fine: { uri: "a://fine", output: { most: integer }, text: { most: 3 } }
