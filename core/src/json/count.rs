//! Counts the values in JSON text, since parsing costs memory by their number. A key counts as one.

/// How many values `json` has. It need not be valid.
pub fn count_values(json: &[u8]) -> usize {
    let (mut count, mut in_scalar) = (0, false);
    let mut bytes = json.iter();
    while let Some(&byte) = bytes.next() {
        let opens = matches!(byte, b'"' | b'[' | b'{');
        let is_scalar = !opens && !matches!(byte, b',' | b':' | b']' | b'}' | ..=b' ');
        count += usize::from(opens || (is_scalar && !in_scalar));
        in_scalar = is_scalar;
        if byte == b'"' {
            while bytes.find(|it| matches!(it, b'"' | b'\\')) == Some(&b'\\') {
                bytes.next();
            }
        }
    }
    count
}

/// No less than [`count_values`] gives for valid JSON, and much sooner: it does not look for strings.
pub fn estimate_values(json: &[u8]) -> usize {
    let starts_value = |byte: &u8| u8::from(matches!(byte, b',' | b':' | b'[' | b'{'));
    // A sum that fits in a byte is added many bytes at a time.
    let in_chunk = |chunk: &[u8]| usize::from(chunk.iter().map(starts_value).sum::<u8>());
    1 + json.chunks(128).map(in_chunk).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_counts_every_value_of_a_long_text() {
        let json = "[".repeat(1000) + &"]".repeat(1000);
        assert_eq!(estimate_values(json.as_bytes()), 1001);
    }

    #[test]
    fn values_and_keys_count_and_the_inside_of_a_string_does_not() {
        for (json, values) in [
            ("-1.5e3", 1),
            ("[ ]", 1),
            ("[true,null , 10,[{}]]", 6),
            (r#"{"a": "[1,2]", "\\": ["\",0", "é"]}"#, 7),
        ] {
            assert_eq!(count_values(json.as_bytes()), values, "{json}");
            assert!(estimate_values(json.as_bytes()) >= values, "{json}");
        }
    }
}
