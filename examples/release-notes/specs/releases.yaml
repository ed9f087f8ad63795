toolspec: 1
server: { name: release-notes, version: 1.0.0 }

env:
  GIT_REPOSITORY: { description: The root folder of a clone of the repository. }
  GITEA_REPOSITORY_URL:
    description: The repository in Gitea's API, such as https://gitea.example.com/api/v1/repos/acme/shop.
  GITEA_TOKEN: { description: An access token with the scope write:repository., secret: true }

services:
  gitea:
    url: "{env.GITEA_REPOSITORY_URL}"
    headers: { Authorization: "token {env.GITEA_TOKEN}" }

types:
  Tag: { type: string, pattern: '^v[0-9]+\.[0-9]+\.[0-9]+$', description: "A release's tag, such as v1.4.0." }
  Draft:
    properties:
      url: { type: string, description: The page where a person reviews and publishes it. }
      notes: { type: string, description: "Its notes, in Markdown." }

tools:
  list_changes:
    description: List the subjects of the commits since a release, oldest first.
    annotations: { readOnlyHint: true }
    input:
      since: Tag
    output:
      subjects: { type: array, items: string, description: The first line of each commit's message. }
    command:
      run: [git, log, --no-merges, --reverse, --format=%s, "{since}..HEAD", --]
      dir: "{env.GIT_REPOSITORY}"
      parse: lines
      result: { subjects: $ }

  # Clients cannot call this one, so every draft has notes that were made from the commits.
  create_draft:
    description: Create a draft release in Gitea.
    private: true
    input:
      tag: Tag
      notes: { type: string, description: "Its notes, in Markdown." }
    output: Draft
    http:
      method: POST
      path: /releases
      body: { tag_name: "{tag}", name: "{tag}", body: "{notes}", draft: true }
      result: { url: $.html_url, notes: $.body }

  # This one has no binding, so it is a method in src/main.rs.
  draft_release:
    description: Draft a release, with notes that list the features and fixes since an earlier one.
    annotations: { destructiveHint: false }
    input:
      tag: { type: Tag, description: The tag of the new release. }
      since: { type: Tag, description: The tag of the release before it. }
    output: Draft
