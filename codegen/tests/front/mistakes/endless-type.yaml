toolspec: 1
types:
  User: { properties: { team: Team } }
  Team: { properties: { members: { items: User, minItems: 1 } } }
  Innocent: { properties: { user: User } }
  Guilty: { prefixItems: [User, Guilty] }
