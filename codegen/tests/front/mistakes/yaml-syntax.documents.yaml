toolspec: 1
---
toolspec: 1
