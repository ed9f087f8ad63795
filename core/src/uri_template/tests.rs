use serde_json::json;

use super::*;

fn template(text: &str) -> UriTemplate {
    text.parse().unwrap()
}

#[test]
fn a_uri_gives_its_variables_decoded() {
    for (form, uri, expected) in [
        ("t://{a}/{b}", "t://x%20y/7", json!({"a": "x y", "b": "7"})),
        ("t://{a}/{b}", "t://é/%2F+", json!({"a": "é", "b": "/+"})),
        ("t://{a}/{b}", "t://x/y/z", Value::Null),
        ("t://{a}/{b}", "t://x/", Value::Null),
        ("t://{a}", "t://x?y", Value::Null),
        ("t://{a}", "t://%FF", Value::Null),
        ("t://{a}.{b}", "t://x.y.z", json!({"a": "x.y", "b": "z"})),
        ("t://{+a}/{b}", "t://x/y/z", json!({"a": "x/y", "b": "z"})),
        ("t://{+a}/raw", "t://raw/raw", json!({"a": "raw"})),
        ("t://{a}{?b,c}", "t://x", json!({"a": "x"})),
        ("t://{a}{?b,c}", "t://x?c=%26", json!({"a": "x", "c": "&"})),
        ("t://{a}{?b,c}", "t://x?d=1", Value::Null),
        ("t://{a}{?b,c}", "t://x?a=1", Value::Null),
        ("t://{a}{?b,c}", "t://x?b=1&b=2", Value::Null),
        ("t://s?q={a}", "t://s?q=x", json!({"a": "x"})),
    ] {
        assert_eq!(json!(template(form).matches(uri)), expected, "{form} {uri}");
    }
}

#[test]
fn what_is_expanded_matches_with_the_same_values() {
    let form = template("t://{a}/-/{+b}{?c}");
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet: Vec<char> = "aé /?#&=%+.{}".chars().collect();
    for _ in 0..500 {
        let mut text = || -> String {
            let length = random.usize(1..6);
            (0..length)
                .filter_map(|_| random.choice(&alphabet))
                .collect()
        };
        let values = Map::from_iter(["a", "b", "c"].map(|name| (name.into(), text().into())));
        let scope = Scope {
            arguments: &values,
            named: &[],
            env: &Map::new(),
        };
        let uri = form.expand(&scope).unwrap();
        assert_eq!(form.matches(&uri), Some(values), "{uri}");
    }
}

#[test]
fn a_uri_with_many_ways_to_divide_it_is_judged() {
    let form = template("t://{a}-{b}-{c}-{d}-{e}-{f}/end");
    let uri = format!("t://{}", "-".repeat(MAX_URI_BYTES - 8));
    assert_eq!(form.matches(&uri), None);
    assert_eq!(form.matches(&format!("{uri}/end")).unwrap()["f"], "-");
    assert_eq!(form.matches(&format!("{uri}-/end")), None);
}

#[test]
fn only_what_can_be_matched_is_a_template() {
    for text in ["t://{a}/{+b}{?c,d}", "t://exact", "{uri}"] {
        assert_eq!(template(text).to_string(), text);
    }
    for text in [
        "t://{a",
        "t://a}",
        "t://{}",
        "t://{a}{b}",
        "t://{/a}",
        "t://{a*}",
        "t://{?a}/b",
        "t://a b",
        "t://a?b{?c}",
    ] {
        assert!(text.parse::<UriTemplate>().is_err(), "{text}");
    }
}

#[test]
fn a_template_reaches_those_that_could_match_its_uris() {
    for (embedded, listed, reaches) in [
        ("t://{x}/{y}", "t://{a}/{b}", true),
        ("t://{x}/{y}", "t://web/{b}", true),
        ("t://{x}.md", "t://guide.md", true),
        ("t://{+x}", "t://{a}/{b}", true),
        ("t://a/{x}", "t://{+a}", true),
        ("t://{x}?n=1", "t://{a}{?n}", true),
        ("t://{x}{?n}", "t://{a}{?m,n}", true),
        ("{x}", "t://a/b", true),
        ("t://{x}", "t://{a}/{b}", false),
        ("t://{x}/{y}", "t://{a}", false),
        ("t://{x}.md", "t://{a}.txt", false),
        ("t://{x}{?k}", "t://{a}{?n}", false),
        ("u://{+x}", "t://{+a}", false),
    ] {
        let found = template(embedded).may_expand_to_match(&template(listed));
        assert_eq!(found, reaches, "{embedded} {listed}");
    }
}
