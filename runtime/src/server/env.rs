//! The variables that specs declare under `env`.

use std::sync::Arc;
use std::{env, error, fmt, io};

use serde_json::{Map, Value};

use super::secret::{LEAST_CHARACTERS, Secret};

/// What the spec says of one variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name in the process's environment.
    pub name: &'static str,
    /// What it is for.
    pub description: &'static str,
    /// Its value when it is missing or empty.
    pub default: Option<&'static str>,
    /// Whether it may have no value.
    pub optional: bool,
    /// Whether its value is masked.
    pub secret: bool,
}

/// The values of some variables.
#[derive(Clone, Default)]
pub struct EnvValues {
    declared: Vec<Variable>,
    /// Only those that have a value.
    values: Map<String, Value>,
    secrets: Vec<Arc<Secret>>,
}

/// Reads `variables` from the process's environment.
pub fn load_env(variables: &[Variable]) -> Result<EnvValues, EnvError> {
    let mut env = EnvValues::default();
    env.declare(variables);
    env.check().map(|()| env)
}

impl EnvValues {
    /// The value of a variable that is not optional.
    pub fn required(&self, name: &str) -> String {
        self.optional(name)
            .expect("it was checked when it was read")
    }

    /// The value of a variable, if it has one.
    pub fn optional(&self, name: &str) -> Option<String> {
        Some(self.values.get(name)?.as_str()?.to_owned())
    }

    /// Reads those of `variables` that are new.
    pub(super) fn declare(&mut self, variables: &[Variable]) {
        for variable in variables {
            if !self.declared.contains(variable) {
                self.declared.push(*variable);
                let value = env::var_os(variable.name).unwrap_or_default();
                self.set(variable.name, &value.to_string_lossy());
            }
        }
    }

    /// Gives a declared variable its value. An empty one is none.
    pub(super) fn set(&mut self, name: &str, value: &str) {
        // The specs of two merged servers may each declare it.
        let declared = || self.declared.iter().filter(|it| it.name == name);
        let default = || declared().find_map(|it| it.default);
        let is_secret = declared().any(|it| it.secret);
        // A token that was read from a file has the end of its line, which no service expects.
        let value = match value.trim_end_matches(['\r', '\n']) {
            line if is_secret && !line.contains('\n') => line,
            _ => value,
        };
        let value = Some(value).filter(|it| !it.is_empty()).or_else(default);
        match value.filter(|_| declared().next().is_some()) {
            Some(value) => {
                if is_secret {
                    self.secrets
                        .extend(secret_parts(value).map(Secret::register));
                }
                self.values.insert(name.to_owned(), value.into());
            }
            None => drop(self.values.shift_remove(name)),
        }
    }

    /// What templates read.
    pub(super) fn values(&self) -> &Map<String, Value> {
        &self.values
    }

    #[cfg(feature = "bindings")]
    pub(super) fn secrets(&self) -> impl Iterator<Item = Arc<Secret>> {
        self.secrets.iter().cloned()
    }

    pub(super) fn warn_of_short_secrets(&self) {
        for Variable { name, .. } in self.declared.iter().filter(|it| it.secret) {
            let value = self.optional(name);
            if value.is_some_and(|it| it.trim().chars().count() < LEAST_CHARACTERS) {
                tracing::warn!(
                    target: "toolspec",
                    "{name} has fewer than {LEAST_CHARACTERS} characters, so results and errors may show it"
                );
            }
        }
    }

    /// Fails with every variable that is needed and has no value.
    pub(super) fn check(&self) -> Result<(), EnvError> {
        let missing = (self.declared.iter())
            .filter(|it| !it.optional && !self.values.contains_key(it.name))
            .map(|it| match it.description.trim() {
                "" => format!("\n  {}", it.name),
                description => format!("\n  {}: {description}", it.name),
            });
        match missing.collect::<String>() {
            list if list.is_empty() => Ok(()),
            list => Err(EnvError(format!(
                "these environment variables are missing or empty:{list}"
            ))),
        }
    }
}

/// The value, and if it is a URL such as a webhook's, the parts that a request sends apart.
fn secret_parts(value: &str) -> impl Iterator<Item = &str> {
    let rest = value.split_once("://").unwrap_or_default().1;
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let credentials = authority.rsplit_once('@').unwrap_or_default().0;
    let password = credentials.split_once(':').unwrap_or_default().1;
    let path = path.trim_end_matches('/');
    let parts = [value, credentials, password, path, query];
    parts.into_iter().filter(|part| !part.is_empty())
}

/// Variables that the specs need are missing, or have values that cannot be used. It lists them.
#[derive(Clone, PartialEq, Eq)]
pub struct EnvError(pub(super) String);

impl fmt::Display for EnvError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The list as it is displayed, which is what a `main` that returns it should show.
impl fmt::Debug for EnvError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for EnvError {}

impl From<EnvError> for io::Error {
    fn from(error: EnvError) -> Self {
        Self::new(io::ErrorKind::InvalidInput, error)
    }
}
