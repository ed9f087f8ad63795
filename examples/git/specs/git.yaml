toolspec: 1
server:
  name: git
  version: 1.0.0
  instructions: Reads one git repository and never changes it. Paths start at the repository's root.

env:
  GIT_REPOSITORY: { description: The root folder of the repository to read. }

x-read-only: &read-only { readOnlyHint: true, openWorldHint: false }
x-in-repository: &in-repository { dir: "{env.GIT_REPOSITORY}" }

types:
  Revision:
    type: string
    minLength: 1
    description: A branch, a tag or a commit, such as main or HEAD~3.
  Path:
    type: string
    minLength: 1
    description: A file's path, such as src/main.rs.
  Paths:
    type: array
    items: { type: string, minLength: 1 }
    description: Only these files, folders or globs, such as docs or *.rs.

tools:
  show_status:
    description: Show the current branch, and the files that are changed or untracked.
    annotations: *read-only
    command:
      <<: *in-repository
      run: [git, --no-optional-locks, status, --short, --branch]

  list_branches:
    description: List the branches, the one with the latest commit first.
    annotations: *read-only
    input:
      remote: { type: boolean, default: false, description: Include the branches of remotes. }
    output:
      branches: { type: array, items: string, description: The branches' names. }
    command:
      <<: *in-repository
      run:
        - git
        - for-each-ref
        - --sort=-committerdate
        - --format=%(refname:short)
        - refs/heads
        - { if: remote, then: refs/remotes }
      parse: lines
      result: { branches: $ }

  list_commits:
    description: List commits, newest first, each with its hash, date, author and subject.
    annotations: *read-only
    input:
      revision: { type: Revision, default: HEAD, description: "Where to start, or a range such as v1.0..main." }
      author: { type: string, optional: true, description: Part of the author's name or address. }
      text: { type: string, optional: true, description: Text that the message contains. }
      since: { type: string, format: date, optional: true, description: The first day to include. }
      paths: { type: Paths, default: [] }
      limit: { type: integer, minimum: 1, maximum: 200, default: 20, description: The most commits to list. }
    command:
      <<: *in-repository
      run:
        - git
        - log
        - "--format=%h %as %an: %s"
        - --fixed-strings
        - --regexp-ignore-case
        - "--max-count={limit}"
        - "--author={author}"
        - "--grep={text}"
        - "--since={since}T00:00:00"
        - "{revision}"
        - --
        - "{paths}"

  show_commit:
    description: Show one commit's message and patch.
    annotations: *read-only
    input:
      revision: Revision
      paths: { type: Paths, default: [] }
    command:
      <<: *in-repository
      run: [git, show, --no-color, --no-ext-diff, --stat, --patch, "{revision}", --, "{paths}"]

  show_changes:
    description: Show, as a patch, how the working tree differs from the latest commit.
    annotations: *read-only
    input:
      staged: { type: boolean, default: false, description: Only the changes that are staged. }
      paths: { type: Paths, default: [] }
    command:
      <<: *in-repository
      run: [git, diff, --no-color, --no-ext-diff, { if: staged, then: --staged }, HEAD, --, "{paths}"]

  read_file:
    description: Read a file as it was committed.
    annotations: *read-only
    input:
      path: Path
      revision: { type: Revision, default: HEAD }
    command:
      <<: *in-repository
      run: [git, cat-file, blob, "{revision}:{path}"]

  blame_lines:
    description: Show which commit last changed each of a file's lines.
    annotations: *read-only
    input:
      path: Path
      first_line: { type: integer, minimum: 1, default: 1, description: The line to start at. }
      count: { type: integer, minimum: 1, maximum: 500, default: 50, description: The most lines to show. }
    command:
      <<: *in-repository
      run: [git, blame, --date=short, "-L{first_line},+{count}", --, "{path}"]

  search_files:
    description: Find the lines of tracked files that match a regular expression.
    annotations: *read-only
    input:
      pattern: { type: string, minLength: 1, description: "A POSIX extended regular expression, such as TODO|FIXME." }
      ignore_case: { type: boolean, default: false, description: Match letters of either case. }
      paths: { type: Paths, default: [] }
    output:
      matches: { type: array, items: string, description: "Each match, as path:line:text." }
    command:
      <<: *in-repository
      run:
        - git
        - grep
        - --no-color
        - --line-number
        - --extended-regexp
        - -I
        - { if: ignore_case, then: --ignore-case }
        # git takes what follows -e as the pattern, so this argument may start with a dash.
        - [-e, { value: "{pattern}", dash: true }]
        - --
        - "{paths}"
      # git grep exits with 1 when nothing matches.
      success: [0, 1]
      parse: lines
      result: { matches: $ }
