//! Puts types and tools into the model: resolves names, and gives anonymous types definitions.

mod errors;
mod imports;

use std::collections::{HashMap, HashSet};

use toolspec_core::nearest;

pub(super) use self::imports::Imports;
use super::Draft;
use super::names::{Place, Step};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{
    Definition, DefinitionId, ErrorId, Extra, Field, Kind, Member, Object, Origin, Presence, Side,
    Signature, Tool, Type, Union,
};
use crate::source::{Span, Spanned};
use crate::spec::{
    ErrorSpec, ExtraSpec, FieldSpec, Form, ObjectSpec, ToolSpec, TypeSpec, habits, keys,
};
use crate::wording::quoted;

/// A suggestion looks at every declared name, so only this many unknown names get one.
const MAX_SUGGESTIONS: usize = 50;

pub(super) struct Resolver<'a> {
    draft: Draft,
    declared: HashMap<String, DefinitionId>,
    error_ids: HashMap<String, ErrorId>,
    imports: Imports,
    /// The words of the files that could not be read, any of which may be a type's name.
    unread_words: HashSet<&'a str>,
    suggestions: HashMap<String, Option<String>>,
    /// The definition that is being resolved.
    parent: DefinitionId,
    /// The way from there to the type that is being resolved.
    steps: Vec<Step>,
}

impl<'a> Resolver<'a> {
    pub fn run(
        draft: Draft,
        imports: Imports,
        types: Vec<(String, TypeSpec)>,
        errors: Vec<ErrorSpec>,
        tools: Vec<(usize, ToolSpec)>,
        unread: &[&'a str],
    ) -> Draft {
        let words =
            |text: &&'a str| text.split(|c: char| c.is_whitespace() || ":,{}\"'".contains(c));
        let mut this = Self {
            draft,
            declared: HashMap::new(),
            error_ids: HashMap::new(),
            imports,
            unread_words: unread.iter().flat_map(words).collect(),
            suggestions: HashMap::new(),
            parent: DefinitionId(0),
            steps: Vec::new(),
        };
        for (name, spec) in &types {
            let id = this.reserve(Origin::Declared(name.clone()), Place::Declared, spec.span);
            if let Some(twin) = this.declared.insert(name.clone(), id) {
                // A reference to this name would be ambiguous.
                this.draft
                    .broken
                    .extend([spec.span, this.draft.model[twin].ty.span]);
            }
        }
        for (id, (_, spec)) in types.into_iter().enumerate() {
            this.define(DefinitionId(id), spec);
        }
        for error in errors {
            this.declare_error(error);
        }
        for (group, tool) in tools {
            this.tool(group, tool);
        }
        this.define_imported();
        this.draft
    }

    fn tool(&mut self, group: usize, spec: ToolSpec) {
        let tool = Tool {
            primitive: spec.primitive.kind(),
            name: spec.name.value,
            old_names: spec.old_names,
            outdated: None,
            code_name: spec.code_name,
            span: spec.name.span,
            group,
            docs: spec.docs,
            annotations: spec.annotations,
            icons: spec.icons,
            meta: spec.meta,
            input: self.signature(spec.input, Side::Input),
            output: spec.output.map(|it| self.signature(it, Side::Output)),
            binding: None,
            private: spec.private,
            max_result_bytes: spec.max_result_bytes,
            errors: self.errors(&spec.errors),
            examples: Vec::new(),
            timeout: spec.timeout,
            scopes: spec.scopes,
            lint: spec.lint,
        };
        self.draft.model.tools.push(tool);
        self.draft.examples.push(spec.examples);
        self.draft.primitives.push(spec.primitive);
        self.draft.bindings.tools.push(spec.binding);
    }

    fn signature(&mut self, spec: TypeSpec, side: Side) -> Signature {
        let tool = self.draft.model.tools.len();
        self.signature_at(Place::Signature { tool, side }, spec, side)
    }

    fn signature_at(&mut self, place: Place, spec: TypeSpec, side: Side) -> Signature {
        let named = match &spec.form {
            Form::Named(name) => self.declared(&name.value).map(|id| (id, name.span)),
            _ => None,
        };
        let (definition, span) = named.unwrap_or_else(|| {
            let span = spec.span;
            let id = self.reserve(Origin::Anonymous { side }, place, span);
            self.define(id, spec);
            (id, span)
        });
        Signature {
            definition,
            ident: String::new(),
            span,
        }
    }

    fn reserve(&mut self, origin: Origin, place: Place, span: Span) -> DefinitionId {
        self.draft.places.push(place);
        self.draft.model.definitions.push(Definition {
            ident: String::new(),
            origin,
            ty: Type::new(Kind::Any, span),
            recursive: false,
            is_imported: false,
        });
        DefinitionId(self.draft.places.len() - 1)
    }

    fn define(&mut self, id: DefinitionId, spec: TypeSpec) {
        let parent = std::mem::replace(&mut self.parent, id);
        let steps = std::mem::take(&mut self.steps);
        self.draft.model.definitions[id.0].ty = self.in_place(spec);
        (self.parent, self.steps) = (parent, steps);
    }

    /// A type one step inside the current one.
    fn inner(&mut self, step: Step, spec: TypeSpec) -> Type {
        self.steps.push(step);
        let ty = match spec.form.needs_definition() {
            true => self.hoisted(spec),
            false => self.in_place(spec),
        };
        self.steps.pop();
        ty
    }

    fn hoisted(&mut self, mut spec: TypeSpec) -> Type {
        let place = Place::Inside {
            parent: self.parent,
            steps: self.steps.clone(),
        };
        let side = self.draft.model[self.parent].side();
        let id = self.reserve(Origin::Anonymous { side }, place, spec.span);
        let reference = Type {
            nullable: std::mem::take(&mut spec.nullable),
            docs: spec.docs.clone(),
            rust: spec.rust.take(),
            ..Type::new(Kind::Ref(id), spec.span)
        };
        self.define(id, spec);
        reference
    }

    fn in_place(&mut self, spec: TypeSpec) -> Type {
        let span = spec.span;
        let kind = self.kind(spec.form, span).unwrap_or_else(|| {
            self.draft.broken.insert(span);
            Kind::Any
        });
        let mut constraints = spec.constraints;
        constraints.property_names = spec
            .property_names
            .map(|it| Box::new(self.inner(Step::Key, *it)));
        self.draft.written.insert(span, spec.written);
        Type {
            nullable: spec.nullable,
            constraints,
            docs: spec.docs,
            rust: spec.rust,
            ..Type::new(kind, span)
        }
    }

    fn kind(&mut self, form: Form, span: Span) -> Option<Kind> {
        Some(match form {
            Form::Broken => return None,
            Form::Simple(kind) => kind,
            Form::Named(name) => Kind::Ref(self.resolve(&name)?),
            Form::Array(items) => Kind::Array(Box::new(self.inner(Step::Item, *items))),
            Form::Map(values) => Kind::Map(Box::new(self.inner(Step::Value, *values))),
            Form::Tuple(items) => {
                let items = items.into_iter().enumerate();
                Kind::Tuple(
                    items
                        .map(|(at, it)| self.inner(Step::Position(at), it))
                        .collect(),
                )
            }
            Form::Object(object) => Kind::Object(self.object(object, span)),
            Form::Enum(values) => Kind::Enum(values),
            Form::Union { members, exclusive } => {
                let member = |(at, spec)| Member {
                    ident: String::new(),
                    ty: self.inner(Step::Member(at), spec),
                    tags: Vec::new(),
                };
                Kind::Union(Union {
                    members: members.into_iter().enumerate().map(member).collect(),
                    tag: None,
                    exclusive,
                    exclusive_in_output: false,
                })
            }
        })
    }

    fn object(&mut self, spec: ObjectSpec, span: Span) -> Object {
        let resolve = |name: &Spanned<String>| {
            let (value, span) = (self.resolve(name)?, name.span);
            Some(Spanned { value, span })
        };
        let bases: Vec<_> = spec.bases.iter().filter_map(resolve).collect();
        if spec.incomplete || bases.len() < spec.bases.len() {
            self.draft.broken.insert(span);
        }
        if !bases.is_empty() {
            self.draft.bases.insert(self.parent, bases);
        }
        Object {
            fields: spec.fields.into_iter().map(|it| self.field(it)).collect(),
            extra: match spec.extra {
                ExtraSpec::Unstated => Extra::Unstated,
                ExtraSpec::Refused => Extra::Refused,
                ExtraSpec::Kept(values) => Extra::Kept(Box::new(self.inner(Step::Value, *values))),
            },
            bases: Vec::new(),
        }
    }

    fn field(
        &mut self,
        FieldSpec {
            name,
            old_names,
            optional,
            mut ty,
        }: FieldSpec,
    ) -> Field {
        // Where `name` could mean the field or the type written in it, its first letter decides.
        let has_type_to_name = ty.form.needs_definition();
        let code_name = ty
            .written
            .name
            .take_if(|name| !has_type_to_name || !name.starts_with(char::is_uppercase));
        // A default is read once its type is known.
        let presence = match optional || ty.written.default.is_some() {
            true => Presence::Optional,
            false => Presence::Required,
        };
        let step = Step::Field {
            name: name.clone(),
            code_name: code_name.clone(),
        };
        Field {
            name,
            old_names,
            code_name,
            ty: self.inner(step, ty),
            presence,
            fixed_tag: false,
        }
    }

    fn resolve(&mut self, name: &Spanned<String>) -> Option<DefinitionId> {
        let id = self.declared(&name.value);
        if id.is_none() && !self.may_be_unread(&name.value) {
            let mistake = self.unknown_type(&name.value, name.span);
            self.draft.diagnostics.push(mistake);
        }
        id
    }

    fn unknown_type(&mut self, name: &str, span: Span) -> Diagnostic {
        if keys::BUILT_IN_TYPES.contains(&name) {
            return super::extends::not_a_base(&quoted(name), span);
        }
        if !self.suggestions.contains_key(name) && self.suggestions.len() < MAX_SUGGESTIONS {
            let declared = self
                .draft
                .model
                .definitions
                .iter()
                .filter_map(Definition::declared_name)
                .chain(self.imports.types.keys().map(String::as_str));
            let meant = nearest(name, declared.chain(keys::BUILT_IN_TYPES));
            self.suggestions
                .insert(name.to_owned(), meant.map(str::to_owned));
        }
        let meant = self.suggestions.get(name).and_then(Option::as_deref);
        let is_miscased = meant.is_some_and(|it| it.eq_ignore_ascii_case(name));
        if let Some(habit) = habits::type_name(name, span).filter(|_| !is_miscased) {
            return habit;
        }
        let message = format!("unknown type {}", quoted(name));
        let error = |message| Diagnostic::error(codes::UNKNOWN_TYPE, span, message);
        match meant {
            _ if name.split(' ').next().is_some_and(|it| it.contains(':')) => {
                error(message).help("if this is a field, put a space after its colon")
            }
            _ if name.contains(' ') => error(message).help(
                "a field's value is its type; \
                 write `{ type: string, description: .. }` to describe it",
            ),
            Some(meant) => error(format!("{message}, did you mean {}?", quoted(meant))),
            None if name.starts_with(char::is_lowercase) => error(message).help(format!(
                "declare it under `types`; or if this is a fixed value, write {}",
                quoted(&format!("{{ const: {name} }}")),
            )),
            None => error(message).help(
                "declare it under `types`, or use `string`, \
                 `integer`, `number`, `boolean` or `any`",
            ),
        }
    }
}
