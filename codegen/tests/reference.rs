//! The Markdown reference, read back by a Markdown parser.

use std::collections::HashSet;
use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag};
use toolspec_codegen::emit::{self, Artifacts};
use toolspec_codegen::load::{Project, SourceFile};

fn pages_of(project: Project) -> Artifacts {
    let model = project
        .model
        .unwrap_or_else(|| panic!("{:#?}", project.diagnostics));
    let artifacts = emit::all(&model).into_iter();
    let pages =
        artifacts.filter_map(|(path, text)| Some((path.strip_prefix("docs/")?.to_owned(), text)));
    pages.collect()
}

fn pages(spec: &str) -> Artifacts {
    pages_of(Project::from_sources(vec![SourceFile {
        path: "tools.yaml".into(),
        relative: "tools.yaml".to_owned(),
        text: format!("toolspec: 1\n{spec}"),
    }]))
}

fn case(name: &str) -> Artifacts {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases");
    pages_of(Project::load(&cases.join(name).join("specs")))
}

fn parse(page: &str) -> Parser<'_> {
    let github = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    Parser::new_ext(
        page,
        github | Options::ENABLE_TASKLISTS | Options::ENABLE_FOOTNOTES,
    )
}

#[test]
fn the_pages_read_like_this() {
    let pages = pages(
        "
server: { name: tickets, version: 1.2.0, title: Ticket tracker, instructions: Search before you file. }
types:
  State: { enum: [open, closed], open: true, description: Whether work goes on. It may change. }
  Paging:
    description: Where to go on from.
    properties:
      limit: { type: integer, minimum: 1, maximum: 50, default: 10, description: Most results. }
tools:
  list_tickets: { description: List tickets., deprecated: Use find_tickets., input: Paging }
  find_tickets:
    title: Find tickets
    description: |
      Find tickets, e.g. by label.

      The newest come first.
    annotations: { readOnlyHint: true, openWorldHint: false }
    timeout: 30s
    scopes: [tickets:read]
    input:
      state: { type: State, optional: true, nullable: true }
      labels: { type: array, items: { type: string, pattern: '^(bug|task)$' }, uniqueItems: true }
      owner: { anyOf: [integer, string], optional: true, examples: [me] }
      when:
        description: The time to look at.
        oneOf:
          - properties: { kind: { const: day }, day: { type: string, format: date } }
          - properties: { kind: { const: range }, days: { type: array, prefixItems: [integer, integer] } }
    output:
      counts: { type: object, additionalProperties: integer, propertyNames: State }
    examples:
      - description: Bugs of one day.
        input: { labels: [bug], when: { kind: day, day: 2026-01-31 } }
        output: { counts: { open: 2 } }
",
    );
    let shown: Vec<_> = pages
        .iter()
        .map(|(path, text)| format!("=== {path}\n{text}"))
        .collect();
    insta::assert_snapshot!(shown.join("\n"));
}

const OFFERS: &str = "
prompts:
  Triage tickets:
    description: Triage a project's tickets.
    scopes: [staff]
    input:
      project: { type: string, description: Its key., examples: [web] }
      limit: { type: integer, minimum: 1, default: 10 }
    messages:
      - user: Triage {limit} tickets of {project}.
      - user: { resource: 'docs://triage' }
  recap: { description: Sum up the day. }
resources:
  ../guide.md: { description: How to triage., uri: 'docs://triage', mimeType: text/markdown, text: Oldest first. }
  ticket:
    description: One ticket.
    uri: tickets://{id}
    input: { id: integer }
    output: { title: string }
    command: [tickets, show, '{id}']
";

#[test]
fn prompts_and_resources_have_pages() {
    let pages = pages(OFFERS).into_iter();
    let pages = Vec::from_iter(pages.map(|(path, text)| format!("==> {path}\n{text}")));
    insta::assert_snapshot!(pages.join("\n"));
}

#[test]
fn users_text_adds_no_markup_and_loses_nothing() {
    const SPEC: &str = "
server: { name: s, title: TEXT, instructions: TEXT }
types:
  Named: { enum: [TEXT, other], description: TEXT }
tools:
  t:
    title: TEXT
    description: TEXT
    deprecated: TEXT
    input:
      TEXT: { type: string, description: TEXT, default: TEXT, examples: [TEXT] }
      named: Named
    examples: [{ description: TEXT, input: { named: TEXT } }]
prompts:
  p: { description: Plain., title: TEXT, deprecated: TEXT, messages: [user: TEXT] }
resources:
  r: { uri: 'x:y', description: TEXT }
";
    let with =
        |text: &str| pages(&SPEC.replace("TEXT", &serde_json::Value::from(text).to_string()));
    let markup = |page: &str| -> Vec<String> {
        let outline = parse(page).filter_map(|event| match event {
            Event::Text(_) | Event::Code(_) | Event::SoftBreak => None,
            Event::InlineHtml(tag) if ["<br>", "<code>", "</code>"].contains(&&*tag) => None,
            other => Some(format!("{other:?}")),
        });
        outline.collect()
    };
    let plain = with("plain");
    for text in [
        "a | b \\| c \\\\| d",
        "<script>alert(1)</script> <!-- &amp; &#60;",
        "`one` ``two`` ```",
        "*a* **b** _c_ __d__ ~~e~~ $f$",
        "[link](x) ![image](y) [^note] <https://example.com>",
        "# heading #",
        "> quote",
        "1. item",
        "- [ ] task",
        "title\n===\n---\n    code\n```\n| a |\n|---|\n+ b\n2) c",
        "ends with \\",
    ] {
        for (path, page) in with(text) {
            assert_eq!(markup(&page), markup(&plain[&path]), "{page}");
            let read = parse(&page).filter_map(|event| match event {
                Event::Text(text) => Some(text.replace('\u{a0}', " ")),
                Event::InlineHtml(tag) if &*tag == "<br>" => Some("\n".to_owned()),
                _ => None,
            });
            assert!(
                read.collect::<String>().contains(text),
                "{text:?} in {page}"
            );
        }
    }
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_linked() {
    for pages in ["basics", "types", "awkward"]
        .map(case)
        .into_iter()
        .chain([pages(OFFERS)])
    {
        let mut linked = HashSet::new();
        for (path, page) in &pages {
            let anchors: Vec<_> = (page.lines().filter_map(|line| line.strip_prefix("### ")))
                .map(|heading| heading.to_lowercase().replace('.', "").replace(' ', "-"))
                .collect();
            for event in parse(page) {
                let Event::Start(Tag::Link { dest_url, .. }) = event else {
                    continue;
                };
                if let Some(anchor) = dest_url.strip_prefix('#') {
                    assert_eq!(
                        anchors.iter().filter(|it| *it == anchor).count(),
                        1,
                        "{path}"
                    );
                } else {
                    assert_eq!(dest_url.starts_with("../"), path.contains('/'), "{path}");
                    linked.insert(dest_url.trim_start_matches("../").to_owned());
                }
            }
        }
        assert_eq!(linked, pages.into_keys().collect());
    }
}

#[test]
fn file_names_suit_any_file_system() {
    let pages = pages(
        "
types: { HTTPError: string, HttpError: string, Aux: string, 名称: string }
tools: { get_item: {}, getItem: {}, get-item: {}, con: {}, com1: {} }
",
    );
    assert_eq!(pages.len(), 10);
    for path in [
        "tools/get_item.md",
        "tools/con_.md",
        "tools/com1_.md",
        "types/aux_.md",
    ] {
        assert!(pages.contains_key(path), "{path}");
    }
    let is_plain = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "_/.".contains(it);
    assert!(
        pages
            .keys()
            .all(|path| path == "README.md" || path.chars().all(is_plain))
    );
}
