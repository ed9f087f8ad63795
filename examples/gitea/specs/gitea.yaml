toolspec: 1
server:
  name: gitea
  version: 1.0.0
  instructions: Works with the issues and code of a Gitea server. Find a repository with search_repositories.

env:
  GITEA_URL: { description: "Where Gitea is, such as https://gitea.example.com." }
  GITEA_TOKEN:
    description: An access token with the scopes read:repository and write:issue.
    secret: true

services:
  gitea:
    url: "{env.GITEA_URL}/api/v1"
    headers: { Authorization: "token {env.GITEA_TOKEN}" }

types:
  Repository:
    properties:
      owner: { type: string, minLength: 1, description: The user or organisation that owns the repository. }
      repo: { type: string, minLength: 1, description: The repository's name. }
  IssueRef:
    extends: [Repository]
    properties:
      number: { type: integer, minimum: 1, description: The number of the issue or pull request. }
  Paging:
    properties:
      page: { type: integer, minimum: 1, default: 1, description: The page to return. }
      limit: { type: integer, minimum: 1, maximum: 50, default: 20, description: The size of a page. }
  Page:
    properties:
      total: { type: integer, description: How many there are on all pages. }
      next_page: { type: integer, optional: true, description: Absent on the last page. }
  State:
    description: Whether work on it goes on.
    enum: [open, closed]
  IssueSummary:
    properties:
      number: { type: integer, description: Identifies it within its repository. }
      title: { type: string, description: What it is about. }
      state: State
      author: { type: string, description: The login of the user who opened it. }
      labels: { type: array, items: string, description: The names of its labels. }
      updated_at: { type: string, format: date-time, description: When it last changed. }
  Issue:
    extends: [IssueSummary]
    properties:
      body: { type: string, description: "Its description, in Markdown." }
      url: { type: string, description: Its web page. }
  Comment:
    properties:
      author: { type: string, description: The login of the user who wrote it. }
      body: { type: string, description: "What it says, in Markdown." }
      created_at: { type: string, format: date-time, description: When it was written. }

# Where the fields of those types are in Gitea's answers.
x-page: &page
  total: { header: X-Total-Count }
  next_page: { link: next, param: page }
x-issue-summary: &issue-summary
  number: $.number
  title: $.title
  state: $.state
  author: $.user.login
  labels: $.labels[*].name
  updated_at: $.updated_at
x-issue: &issue { <<: *issue-summary, body: $.body, url: $.html_url }
x-comment: &comment { author: $.user.login, body: $.body, created_at: $.created_at }

tools:
  search_repositories:
    description: Find repositories by name.
    annotations: { readOnlyHint: true }
    input:
      - text: { type: string, optional: true, description: Part of the name. }
      - Paging
    output:
      - repositories:
          type: array
          description: The repositories on this page.
          items:
            extends: [Repository]
            properties:
              description: { type: string, description: What it is for. }
              default_branch: { type: string, description: Its main branch. }
      - Page
    http:
      method: GET
      path: /repos/search
      query: { q: "{text}" }
      result:
        <<: *page
        repositories:
          each: $.data
          result: { owner: $.owner.login, repo: $.name, description: $.description, default_branch: $.default_branch }

  list_issues:
    description: List a repository's issues or pull requests, newest first.
    annotations: { readOnlyHint: true }
    input:
      - Repository
      - type: { enum: [issues, pulls], default: issues, description: Issues or pull requests. }
        state: { enum: [open, closed, all], default: open, description: Only those in this state. }
        labels: { type: array, items: string, optional: true, description: Only those with these labels. }
      - Paging
    output:
      - issues: { type: array, items: IssueSummary, description: Those on this page. }
      - Page
    http:
      method: GET
      path: /repos/{owner}/{repo}/issues
      query:
        labels: { value: "{labels}", style: form, explode: false }
      result:
        <<: *page
        issues: { each: $, result: *issue-summary }

  get_issue:
    description: Get one issue or pull request, with its description.
    annotations: { readOnlyHint: true }
    input: IssueRef
    output: Issue
    http:
      method: GET
      path: /repos/{owner}/{repo}/issues/{number}
      result: *issue

  create_issue:
    description: Open an issue.
    annotations: { destructiveHint: false }
    input:
      - Repository
      - title: { type: string, minLength: 1, maxLength: 255, description: What it is about. }
        body: { type: string, optional: true, description: "The details, in Markdown." }
        assignees: { type: array, items: string, optional: true, description: The logins of those who will work on it. }
    output: Issue
    http:
      method: POST
      path: /repos/{owner}/{repo}/issues
      result: *issue

  set_issue_state:
    description: Close or reopen an issue or pull request.
    annotations: { destructiveHint: false, idempotentHint: true }
    input: [IssueRef, { state: State }]
    output: Issue
    http:
      method: PATCH
      path: /repos/{owner}/{repo}/issues/{number}
      result: *issue

  list_comments:
    description: List the comments on an issue or pull request, oldest first.
    annotations: { readOnlyHint: true }
    input: IssueRef
    output:
      comments: { type: array, items: Comment, description: All of its comments. }
    http:
      method: GET
      path: /repos/{owner}/{repo}/issues/{number}/comments
      result:
        comments: { each: $, result: *comment }

  add_comment:
    description: Comment on an issue or pull request.
    annotations: { destructiveHint: false }
    input:
      - IssueRef
      - body: { type: string, minLength: 1, description: "What to say, in Markdown." }
    output: Comment
    http:
      method: POST
      path: /repos/{owner}/{repo}/issues/{number}/comments
      result: *comment

  get_pull_request_diff:
    description: Get the changes of a pull request, as a patch.
    annotations: { readOnlyHint: true }
    input: IssueRef
    http: GET /repos/{owner}/{repo}/pulls/{number}.diff

  read_file:
    description: Read a file from a repository.
    annotations: { readOnlyHint: true }
    input:
      - Repository
      - path: { type: string, minLength: 1, description: "The file's path, such as docs/install.md." }
        ref: { type: string, optional: true, description: "A branch, a tag or a commit. Without it, the main branch is read." }
    http: GET /repos/{owner}/{repo}/raw/{+path}
