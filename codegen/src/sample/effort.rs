//! Limits on the work of sampling.

/// How many values are made, and how large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Each constraint's edge: cheap enough for every build.
    Modest,
    /// Also large bounds, every listed value, and more strings that just miss a pattern.
    Broad,
    /// Also the values that some language is likely to get wrong.
    Thorough,
}

impl Effort {
    /// The largest value that is made, in approximate bytes of JSON.
    pub(super) fn max_value_size(self) -> u64 {
        match self {
            Self::Modest => 4_200,
            Self::Broad | Self::Thorough => 70_000,
        }
    }

    /// The bytes of JSON after which a type gets no more values.
    pub(super) fn budget(self) -> usize {
        match self {
            Self::Modest => 64 << 10,
            Self::Broad | Self::Thorough => 1 << 20,
        }
    }
}
