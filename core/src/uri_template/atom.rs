//! Compares two templates, a byte or a variable at a time.

/// One byte of a template's text, or a variable, which stands for one byte or more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Atom {
    Byte(u8),
    Segment,
    Path,
}

impl Atom {
    pub fn takes(self, byte: u8) -> bool {
        match self {
            Self::Byte(own) => own == byte,
            Self::Segment => !b"/?#".contains(&byte),
            Self::Path => true,
        }
    }

    /// Whether some text fits both.
    pub fn overlap(left: &[Self], right: &[Self]) -> bool {
        // `row[j]` says whether some text fits both the left atoms so far and `right[..j]`.
        let mut row = vec![false; right.len() + 1];
        row[0] = true;
        for &a in left {
            let above = std::mem::replace(&mut row, vec![false; right.len() + 1]);
            for (j, &b) in right.iter().enumerate() {
                // The text's last byte fits both atoms, and a variable may have begun before it.
                row[j + 1] = a.shares_a_byte(b)
                    && (above[j] || (a.repeats() && row[j]) || (b.repeats() && above[j + 1]));
            }
        }
        row[right.len()]
    }

    fn shares_a_byte(self, other: Self) -> bool {
        match (self, other) {
            (Self::Byte(byte), any) | (any, Self::Byte(byte)) => any.takes(byte),
            _ => true,
        }
    }

    fn repeats(self) -> bool {
        !matches!(self, Self::Byte(_))
    }
}
