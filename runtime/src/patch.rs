//! The field that has three states.

/// A field that is both `optional` and `nullable`, so that an update can tell "leave" from "clear".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Patch<T> {
    /// The field was left out.
    #[default]
    Absent,
    /// The field was `null`.
    Null,
    /// The field had this value.
    Value(T),
}

impl<T> Patch<T> {
    /// Whether the field was left out.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// Borrows the value.
    pub fn as_ref(&self) -> Patch<&T> {
        match self {
            Self::Absent => Patch::Absent,
            Self::Null => Patch::Null,
            Self::Value(value) => Patch::Value(value),
        }
    }

    /// `None` when absent, and `Some(None)` when null.
    pub fn into_options(self) -> Option<Option<T>> {
        match self {
            Self::Absent => None,
            Self::Null => Some(None),
            Self::Value(value) => Some(Some(value)),
        }
    }

    /// Leaves, clears or sets `target`.
    ///
    /// ```
    /// use toolspec::Patch;
    ///
    /// let mut label = Some("bug");
    /// Patch::Absent.apply_to(&mut label);
    /// assert_eq!(label, Some("bug"));
    /// Patch::Null.apply_to(&mut label);
    /// assert_eq!(label, None);
    /// ```
    pub fn apply_to(self, target: &mut Option<T>) {
        if let Some(value) = self.into_options() {
            *target = value;
        }
    }
}

/// `None` becomes [`Patch::Null`].
impl<T> From<Option<T>> for Patch<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Self::Value)
    }
}
