//! The loop of a checker: reads `TOOL COUNT JSON`, parses the JSON that many times, and prints the
//! value, or `null` if it was refused.

use std::hint::black_box;

pub fn serve(answer: impl Fn(&str, usize, &[u8]) -> Option<String>) {
    for line in std::io::stdin().lines() {
        let line = line.expect("the harness writes text");
        let [tool, count, json] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("not a command: {line}");
        };
        let count = count.parse().expect("the count is a number");
        let value = answer(tool, count, json.as_bytes());
        println!("{}", value.as_deref().unwrap_or("null"));
    }
}

pub fn repeat<T>(count: usize, json: &[u8], parse: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
    for _ in 1..count {
        black_box(parse(black_box(json)));
    }
    parse(json)
}
