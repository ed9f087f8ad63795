toolspec: 1
prompts:
  ask:
    input: { topic: string, tone: string, brief: boolean }
    messages:
      - user: Explain {topic}.
      - user: { if: brief, then: Be brief. }
