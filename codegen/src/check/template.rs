//! Checks templates against the arguments and the variables that they may name.

use std::collections::HashMap;

use toolspec_core::nearest;
use toolspec_core::template::{Key, Placeholder, Template};

use super::type_set::TypeSet;
use super::{Draft, TypesOf};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::json::JsonTypes;
use crate::model::{DefinitionId, Variable};
use crate::source::Span;
use crate::spec::{BRACE_HELP, Role, TemplateSpec, Use};
use crate::wording::{listed, quoted};

/// A suggestion looks at every name, so only the first mistakes get one.
const MAX_SUGGESTIONS: usize = 50;
/// The most names that a message lists.
const MAX_LISTED: usize = 12;

/// Checks the templates of one owner, such as a tool, and remembers what they name.
pub(super) struct Templates<'a> {
    pub draft: &'a Draft,
    types_of: &'a TypesOf,
    /// `None` where there are no arguments, as in a service.
    input: Option<TypeSet<'a>>,
    /// Every placeholder that was checked.
    pub uses: Vec<Use>,
    /// Whether one of them names nothing.
    pub has_unknown_names: bool,
    /// The mistakes, for the caller to add to the draft's.
    pub diagnostics: Vec<Diagnostic>,
}

/// What an argument's path leads to.
pub(super) struct Argument<'a> {
    pub types: TypeSet<'a>,
    /// How many steps lead to the innermost value on the way that may be absent or null.
    optional_depth: Option<usize>,
}

impl<'a> Templates<'a> {
    pub fn new(draft: &'a Draft, types_of: &'a TypesOf, input: Option<DefinitionId>) -> Self {
        let mut this = Self {
            draft,
            types_of,
            input: None,
            uses: Vec::new(),
            has_unknown_names: false,
            diagnostics: Vec::new(),
        };
        this.input = input.map(|id| this.type_set(id));
        this
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn type_set(&self, id: DefinitionId) -> TypeSet<'a> {
        TypeSet::new(self.draft, self.types_of, vec![&self.draft.model[id].ty])
    }

    pub fn input(&self) -> Option<&TypeSet<'a>> {
        self.input.as_ref()
    }

    /// Reports the mistakes of a template, and gives what the runtime follows.
    pub fn check<T: Clone>(&mut self, template: &TemplateSpec<T>) -> T {
        self.check_uses(&template.uses);
        template.value.clone()
    }

    /// As [`Self::check`], where only variables may stand. `place` ends "an argument cannot stand".
    pub fn check_fixed(&mut self, template: &TemplateSpec, place: &str, help: &str) -> Template {
        for used in &template.uses {
            if !used.is_argument() {
                self.check_uses(std::slice::from_ref(used));
                continue;
            }
            let name = label(&used.placeholder);
            let error = invalid(used, format!("the argument {name} cannot stand {place}"));
            let variable = used.path().and_then(|it| self.variable_called(it));
            self.report(error.help(variable.unwrap_or_else(|| help.to_owned())));
            self.uses.push(used.clone());
        }
        template.value.clone()
    }

    pub fn check_uses(&mut self, uses: &[Use]) {
        for used in uses {
            if let Some(mistake) = self.unknown_name(used) {
                self.has_unknown_names = true;
                self.report(mistake);
            } else if let Some(mistake) = self.wrong_type(used) {
                self.report(mistake);
            }
        }
        let mut texts: HashMap<Span, Vec<&Use>> = HashMap::new();
        for used in uses {
            if let (Role::InText(text), Placeholder::Argument(_)) = (used.role, &used.placeholder) {
                texts.entry(text).or_default().push(used);
            }
        }
        let mixed: Vec<_> = texts
            .values()
            .filter_map(|it| self.mixed_text(it))
            .collect();
        self.diagnostics.extend(mixed);
        self.uses.extend_from_slice(uses);
    }

    /// The top-level arguments that the checked templates name, each once.
    pub fn named(&self) -> Vec<String> {
        let names = self.uses.iter().filter_map(|it| match it.path()?.first()? {
            Key::Name(name) => Some(name.clone()),
            Key::Index(_) => None,
        });
        names
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .collect()
    }

    pub fn variable(&self, name: &str) -> Option<&'a Variable> {
        let position = self.draft.bindings.variables.get(name)?;
        Some(&self.draft.model.env[*position])
    }

    /// What the path leads to, unless it is unknown or has a type with a mistake.
    pub fn argument(&self, path: &[Key]) -> Option<Argument<'a>> {
        self.follow(path).ok().filter(|it| !it.types.is_broken)
    }

    /// The JSON types that a placeholder's value can have, apart from null. None if it is unknown.
    pub fn json_types(&self, placeholder: &Placeholder) -> JsonTypes {
        match placeholder {
            Placeholder::Argument(path) => {
                (self.argument(path)).map_or(JsonTypes::NONE, |it| it.types.json_types())
            }
            Placeholder::Rest => JsonTypes::OBJECT,
            Placeholder::Env(_) => JsonTypes::STRING,
        }
    }

    /// The JSON types that a template's value can have, apart from null.
    pub fn json_types_of(&self, template: &Template) -> JsonTypes {
        match template {
            Template::Literal(value) => JsonTypes::of(value).without(JsonTypes::NULL),
            Template::Value(placeholder) => self.json_types(placeholder),
            Template::Text(_) | Template::Join { .. } => JsonTypes::STRING,
            Template::If { then, .. } => self.json_types_of(then),
            Template::List(_) => JsonTypes::ARRAY,
            Template::Object(_) => JsonTypes::OBJECT,
        }
    }

    /// Whether a placeholder may be absent or null where it stands.
    pub fn is_optional(&self, used: &Use) -> bool {
        match &used.placeholder {
            Placeholder::Argument(_) => self.optional_part(used).is_some(),
            Placeholder::Rest => false,
            Placeholder::Env(name) => self.variable(name).is_some_and(Variable::may_be_absent),
        }
    }

    /// The start of an argument's path that may be absent or null, unless an `if` rules that out.
    fn optional_part<'u>(&self, used: &'u Use) -> Option<&'u [Key]> {
        let path = used.path()?;
        let part = &path[..self.argument(path)?.optional_depth?];
        (!used.guards.iter().any(|it| it.starts_with(part))).then_some(part)
    }

    /// Follows a path from the input. On failure, gives how many steps could be taken, and to where.
    fn follow(&self, path: &[Key]) -> Result<Argument<'a>, Option<(usize, TypeSet<'a>)>> {
        let mut argument = Argument {
            types: self.input.clone().ok_or(None)?,
            optional_depth: None,
        };
        for (depth, key) in path.iter().enumerate() {
            if argument.types.is_broken {
                break;
            }
            let Some((types, is_certain)) = argument.types.step(key) else {
                return Err(Some((depth, argument.types)));
            };
            if !is_certain || types.nullable {
                argument.optional_depth = Some(depth + 1);
            }
            argument.types = types;
        }
        Ok(argument)
    }

    fn unknown_name(&self, used: &Use) -> Option<Diagnostic> {
        let path = match &used.placeholder {
            Placeholder::Rest => return None,
            Placeholder::Env(name) => return self.unknown_variable(name, used.span),
            Placeholder::Argument(path) => path,
        };
        let reached = self.follow(path).err()?;
        let depth = reached.as_ref().map_or(0, |it| it.0);
        let reached = reached.filter(|_| self.may_suggest());
        let fields = reached.map(|it| it.1.fields()).unwrap_or_default();
        let names = || fields.iter().map(|it| it.name.as_str());
        let message = match (depth, &path[depth]) {
            (0, _) => format!("there is no argument {}", path_label(&path[..1])),
            (_, Key::Name(name)) => {
                format!(
                    "{} has no field {}",
                    path_label(&path[..depth]),
                    quoted(name)
                )
            }
            (_, Key::Index(index)) => format!("{} has no item {index}", path_label(&path[..depth])),
        };
        let error = |message| Diagnostic::error(codes::UNKNOWN_PLACEHOLDER, used.span, message);
        let meant = match &path[depth] {
            Key::Name(name) => self.suggest(name, names()),
            Key::Index(_) => None,
        };
        Some(if let Some(help) = self.variable_called(path) {
            error(message).help(help)
        } else if let Some(meant) = meant {
            error(format!("{message}, did you mean {}?", quoted(meant)))
        } else if depth > 0 && (1..=MAX_LISTED).contains(&fields.len()) {
            error(message).help(format!("its fields are {}", listed(names())))
        } else if matches!(path[depth], Key::Index(_)) {
            error(message).help("an index follows a list, and counts from 0")
        } else if depth > 0 {
            error(message).help("a name that has a dot in it is written `{['a.b']}`")
        } else if used.role == Role::Condition {
            error(message).help("add it to `input`")
        } else {
            error(message).help(format!("add it to `input`; or {BRACE_HELP}"))
        })
    }

    fn unknown_variable(&self, name: &str, span: Span) -> Option<Diagnostic> {
        if self.variable(name).is_some() || self.draft.bindings.has_unread_files {
            return None;
        }
        let message = format!("there is no variable {}", quoted(name));
        let error = |message| Diagnostic::error(codes::UNKNOWN_PLACEHOLDER, span, message);
        let field = [Key::Name("env".to_owned()), Key::Name(name.to_owned())];
        let names = self.draft.model.env.iter().map(|it| it.name.as_str());
        Some(if self.argument(&field).is_some() {
            let fix = quoted(&format!("{{['env'].{name}}}"));
            error(message).help(format!("for the field of the argument `env`, write {fix}"))
        } else if let Some(meant) = self.suggest(name, names) {
            error(format!("{message}, did you mean {}?", quoted(meant)))
        } else {
            let fix = quoted(&format!("env: {{ {name}: {{ description: .. }} }}"));
            error(message).help(format!("declare it at the top of a file: {fix}"))
        })
    }

    /// The fix, if a path is the name of a variable without its `env.`.
    fn variable_called(&self, path: &[Key]) -> Option<String> {
        let [Key::Name(name)] = path else {
            return None;
        };
        let name = &self.variable(name)?.name;
        Some(format!("for the variable, write `{{env.{name}}}`"))
    }

    /// The name that was probably meant.
    pub fn suggest<'n>(
        &self,
        name: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Option<&'n str> {
        self.may_suggest().then(|| nearest(name, names))?
    }

    fn may_suggest(&self) -> bool {
        self.diagnostics.len() + self.draft.diagnostics.len() < MAX_SUGGESTIONS
    }

    fn wrong_type(&self, used: &Use) -> Option<Diagnostic> {
        let types = self.json_types(&used.placeholder);
        let name = label(&used.placeholder);
        let (is_list, is_object) = (
            types.overlaps(JsonTypes::ARRAY),
            types.overlaps(JsonTypes::OBJECT),
        );
        let (message, help) = match used.role {
            Role::InText(_) if is_list && is_object => (
                format!("{name} may be a list or an object, which cannot stand inside text"),
                "give it the type `string`, `integer`, `number` or `boolean`",
            ),
            Role::InText(_) if is_list => (
                format!("{name} is a list, which cannot stand inside text"),
                "let it stand alone, or join its items with `{ join: \",\", parts: [\"{list}\"] }`",
            ),
            Role::InText(_) | Role::Joined if is_object && !is_list => (
                format!("{name} is an object, which cannot stand inside text"),
                "let it stand alone, or name one of its fields, as in `{filter.state}`",
            ),
            Role::Spread if !is_object && types != JsonTypes::NONE => (
                format!("{name} is not an object, so it has no keys to add"),
                "give it a key of its own, as in `name: \"{name}\"`",
            ),
            Role::Segment if used.placeholder == Placeholder::Rest => (
                format!("{name} cannot stand in a path"),
                "name each argument, as in `/tickets/{id}`",
            ),
            Role::Segment if self.is_optional(used) => (
                format!("{name} may be absent or null, and a path cannot lose a segment"),
                "make it required or give it a `default`, and do not let it be null",
            ),
            _ => return None,
        };
        Some(invalid(used, message).help(help))
    }

    /// The mistake, if one argument of a text can be absent while another is not, which would be lost.
    fn mixed_text(&self, arguments: &[&Use]) -> Option<Diagnostic> {
        let parts: Vec<_> = arguments.iter().map(|it| self.optional_part(it)).collect();
        let longest = (0..parts.len())
            .rev()
            .max_by_key(|at| parts[*at].map(<[Key]>::len))?;
        let other = (0..parts.len()).find(|at| parts[*at] != parts[longest])?;
        let (optional, other) = (arguments[longest], arguments[other]);
        let message = format!(
            "{} may be absent or null, which would drop this whole text and {} with it",
            label(&optional.placeholder),
            label(&other.placeholder),
        );
        Some(invalid(optional, message).help(
            "give it a `default`, or split the text: `{ join: \"\", parts: [\"{a}\", \"-{b}\"] }`",
        ))
    }
}

/// An `invalid-placeholder` at a placeholder.
pub(super) fn invalid(used: &Use, message: String) -> Diagnostic {
    Diagnostic::error(codes::INVALID_PLACEHOLDER, used.span, message)
}

/// What messages call a placeholder.
pub(super) fn label(placeholder: &Placeholder) -> String {
    match placeholder {
        Placeholder::Rest => "`{$}`".to_owned(),
        named => quoted(&named.to_string()),
    }
}

/// An argument's path as it is written between braces.
pub(super) fn path_text(path: &[Key]) -> String {
    Placeholder::Argument(path.to_vec()).to_string()
}

fn path_label(path: &[Key]) -> String {
    quoted(&path_text(path))
}
