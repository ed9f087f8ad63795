toolspec: 1
types:
  When: { type: string, format: datetime }
  Blob: { type: string, format: byte }
