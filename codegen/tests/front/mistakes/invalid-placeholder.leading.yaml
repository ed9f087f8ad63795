toolspec: 1
services:
  api:
    url: {env.API_URL}/v1
