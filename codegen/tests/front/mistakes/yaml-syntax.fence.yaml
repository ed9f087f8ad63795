```yaml
toolspec: 1
```
