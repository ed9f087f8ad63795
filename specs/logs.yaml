toolspec: 1

types:
  Level:
    description: How severe a log entry is.
    enum: [debug, info, warn, error]

  LogFilter:
    description: Which log entries to look at. An entry must pass every filter that is given.
    properties:
      text:
        type: string
        optional: true
        minLength: 1
        maxLength: 500
        description: Only entries that contain this text, in any letter case.
        examples: [connection refused]
      level:
        type: Level
        optional: true
        description: Only entries at least this severe.
      since:
        type: string
        format: date-time
        optional: true
        description: Only entries written at or after this time.
        examples: ["2026-03-14T09:00:00Z"]
      until:
        type: string
        format: date-time
        optional: true
        description: Only entries written before this time.
        examples: ["2026-03-14T10:00:00Z"]
      path:
        type: string
        optional: true
        minLength: 1
        maxLength: 1024
        description: Only this file or folder, relative to the log folder.
        examples: [api.log, nginx]

  LogEntry:
    description: One log line, with the indented lines that follow it, such as a stack trace.
    properties:
      file: { type: string, description: "The file, relative to the log folder.", examples: [nginx/error.log] }
      line: { type: integer, minimum: 1, description: The line that the entry starts on. }
      time: { type: string, format: date-time, optional: true, description: "When it was written, if it says." }
      level: { type: Level, optional: true, description: "How severe it is, if it says." }
      text: { type: string, description: "The entry as written. A long one is cut short, and ends in an ellipsis." }

  SkippedFile:
    description: A file or folder that could not be searched.
    properties:
      file: { type: string, description: "Its path, relative to the log folder.", examples: [api.log.2.gz] }
      reason: { type: string, description: Why it was left out. }

  Count:
    description: How many entries match.
    type: integer
    minimum: 0

tools:
  search_logs:
    title: Search logs
    description: >-
      Find log entries by text, level and time. Entries come in order of file name and then line,
      a page at a time.
    annotations: { readOnlyHint: true, openWorldHint: false }
    scopes: ["logs:read"]
    timeout: 60s
    input:
      - LogFilter
      - limit:
          type: integer
          minimum: 1
          maximum: 200
          default: 20
          description: Most entries to return.
        cursor:
          type: string
          optional: true
          maxLength: 4200
          description: The next_cursor of the previous page. Send the same filters with it.
          examples: ["12:1024:api.log"]
    output:
      entries: { type: array, items: LogEntry, description: The matching entries. }
      next_cursor:
        type: string
        optional: true
        description: Present when more entries match. Send it as cursor to get them.
        examples: ["12:1024:api.log"]
      skipped: { type: array, items: SkippedFile, maxItems: 20, description: The first files that could not be searched. }
    examples:
      - description: The first error that mentions a refused connection.
        input: { text: connection refused, level: error, limit: 1 }

  summarize_logs:
    title: Summarize logs
    description: >-
      Count log entries by level and by file, and find the messages that repeat most. Takes the same
      filters as search_logs.
    annotations: { readOnlyHint: true, openWorldHint: false }
    scopes: ["logs:read"]
    timeout: 60s
    input:
      - LogFilter
      - top:
          type: integer
          minimum: 0
          maximum: 50
          default: 5
          description: How many of the most frequent messages to return.
    output:
      total: Count
      first: { type: string, format: date-time, optional: true, description: When the earliest of them was written. }
      last: { type: string, format: date-time, optional: true, description: When the latest of them was written. }
      by_level:
        name: LevelCounts
        description: The entries of each level.
        properties: { debug: Count, info: Count, warn: Count, error: Count, unmarked: Count }
      by_file:
        type: object
        additionalProperties: Count
        description: The entries in each file that has any.
      frequent:
        type: array
        description: The messages that repeat most, commonest first.
        items:
          name: FrequentMessage
          description: Entries that differ only in their numbers.
          properties:
            message: { type: string, description: "The first line, with # for each word that holds a digit." }
            count: Count
      skipped: { type: array, items: SkippedFile, maxItems: 20, description: The first files that could not be searched. }
    examples:
      - description: What went wrong during one hour.
        input: { level: warn, since: "2026-03-14T09:00:00Z", until: "2026-03-14T10:00:00Z" }

resources:
  log_tail:
    title: End of a log file
    description: The last lines of one log file. Subscribe to hear when it is written to.
    uri: logs://tail/{+file}{?lines}
    mimeType: text/plain
    scopes: ["logs:read"]
    timeout: 10s
    input:
      file: &file
        type: string
        maxLength: 1024
        complete: true
        description: The file, relative to the log folder.
        examples: [nginx/error.log]
      lines: { type: integer, minimum: 1, maximum: 1000, default: 50, description: How many lines to read. }

prompts:
  investigate:
    title: Investigate a log
    description: Find out what is going wrong in one log file, and why.
    scopes: ["logs:read"]
    input:
      file: *file
      level: { type: Level, default: warn, description: The least severe entries to count as trouble. }
      since:
        type: string
        format: date-time
        optional: true
        description: When the trouble began.
        examples: ["2026-03-14T09:00:00Z"]
    messages:
      - user: >-
          Find out what is going wrong in {file}. Call summarize_logs for its entries of level {level} and
          above, and read the commonest with search_logs. Then search the other files around the time of the first.
          Report the likely cause, the entries that show it, and what to try next. The end of the file follows.
      - user: { resource: "logs://tail/{+file}" }
      - user: Look only at entries since {since}.
