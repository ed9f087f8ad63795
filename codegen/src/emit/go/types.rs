//! The declaration of each Go type, as the templates take it.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use serde_json::Value;
use toolspec_core::table::View;

use super::comment::{comment, documented};
use super::enums::Underlying;
use super::layout::{Holder, Layout, MemberForm, aliases};
use super::shapes::Shapes;
use super::structs::{self, Getter, Row};
use super::symbols::{Symbol, Symbols};
use crate::model::{DefinitionId, Enum, Kind, Signature, Tool, Union};

/// What a struct's comment says, since Go promotes its JSON methods to whatever embeds it.
const EMBEDDING: &str =
    "A struct that embeds it loses its own fields in JSON, unless it uses [toolspec.MarshalFlat].";

/// A Go type, with all that is declared for it.
#[derive(Default, Serialize)]
pub struct Declaration {
    doc: String,
    name: String,
    /// What follows the name.
    body: String,
    /// Whether a field of it is a `toolspec.Patch`.
    pub has_patch: bool,
    constants: Vec<String>,
    getters: Vec<Getter>,
    /// The methods that make its members implement it.
    markers: Vec<String>,
    /// An alias has none.
    shape: Option<String>,
    /// Whether the shape can refer to itself, which no variable's initialiser may.
    recursive: bool,
    /// Whether it is a tool's whole input.
    is_input: bool,
    /// What an interface has in place of methods.
    functions: Option<Functions>,
}

#[derive(Serialize)]
struct Functions {
    parse: String,
    validate: String,
}

impl Declaration {
    /// Whether a getter needs the support package to build its default.
    pub fn parses_defaults(&self) -> bool {
        self.getters.iter().any(Getter::parses)
    }
}

struct Declarer<'a> {
    layout: &'a Layout<'a>,
    symbols: &'a Symbols,
    /// What each type that is named after a tool is to that tool.
    roles: HashMap<&'a str, String>,
    inputs: HashSet<DefinitionId>,
}

/// Every type of the package.
pub fn declarations(layout: &Layout<'_>, symbols: &Symbols) -> Vec<Declaration> {
    let role = |tool: &Tool, (signature, role): (&Signature, &str)| {
        let name = layout.signature(signature);
        (
            name,
            format!(
                "{name} is the {role} of the {} {}.",
                tool.primitive.noun(),
                tool.name
            ),
        )
    };
    let roles = layout.model.callables().flat_map(|tool| {
        let signatures = tool.signatures().zip(["input", "output"]);
        signatures.map(move |it| role(tool, it))
    });
    let data = layout.model.errors.iter().filter_map(|error| {
        let name = layout.signature(error.data.as_ref()?);
        Some((
            name,
            format!("{name} is the data of the error {}.", error.code),
        ))
    });
    let declarer = Declarer {
        layout,
        symbols,
        roles: data.chain(roles).collect(),
        inputs: (layout.model.tools.iter())
            .map(|tool| layout.original(tool.input.definition))
            .collect(),
    };
    let mut declarations = Vec::new();
    for id in layout.definitions() {
        declarations.push(declarer.definition(id));
        if let Kind::Union(union) = &layout.model[id].ty.kind {
            declarations.extend(declarer.members(id, union));
        }
    }
    declarations.extend(aliases(layout.model).map(|alias| {
        let name = layout.signature(alias);
        Declaration {
            doc: comment("", [&*declarer.roles[name]]),
            name: name.to_owned(),
            body: format!("= {}", layout.name(alias.definition)),
            ..Declaration::default()
        }
    }));
    declarations
}

/// The method that makes `member` implement `union`. gofmt breaks the body after a long header.
fn marker(member: &str, union: &str) -> String {
    let header = format!("func ({member}) is{union}()");
    let gap = if header.len() < 100 { "" } else { "\n" };
    format!("{header} {{{gap}}}")
}

impl Declarer<'_> {
    fn shapes(&self) -> Shapes<'_> {
        Shapes {
            layout: self.layout,
            symbols: self.symbols,
        }
    }

    fn definition(&self, id: DefinitionId) -> Declaration {
        let Self {
            layout, symbols, ..
        } = self;
        let (name, ty) = (layout.name(id), &layout.model[id].ty);
        let mut declaration = Declaration {
            name: name.to_owned(),
            ..Declaration::default()
        };
        let mut notes = structs::limits(layout, ty).join(", ");
        let mut note = |text: String| notes = format!("{notes}\n\n{text}");
        let (noun, body) = match &ty.kind {
            Kind::Object(object) => {
                let mut holders = object.fields.iter().map(|it| layout.field_holder(it));
                declaration.has_patch = holders.any(|it| it == Holder::Patch);
                for field in View::new(&layout.model.shapes, ty.shape).fields() {
                    if let Some(value) = &field.fixed_tag {
                        let key = Value::from(&*field.name);
                        note(format!(
                            "Its {key} is always {value}, which marshalling supplies."
                        ));
                    }
                }
                (
                    "an object",
                    structs::body(&structs::object_rows(layout, object)),
                )
            }
            Kind::Tuple(items) => (
                "an array of fixed length",
                structs::body(&structs::tuple_rows(layout, items)),
            ),
            Kind::Enum(list) => {
                let underlying = Underlying::of(list);
                if underlying == Underlying::Json {
                    note("It holds the value's JSON text.".to_owned());
                }
                if list.open {
                    note("Any other string is accepted too.".to_owned());
                }
                declaration.constants = self.constants(id, list);
                ("one of a list of values", underlying.go_type().to_owned())
            }
            Kind::Union(union) => {
                let members =
                    (0..union.members.len()).map(|at| symbols.get(id, Symbol::Member(at)));
                declaration.markers = members.clone().map(|it| marker(it, name)).collect();
                let list = members.map(|it| format!("\n- [{it}]"));
                note(format!("Switch on its type:{}", list.collect::<String>()));
                let methods = format!("\tMarshalJSON() ([]byte, error)\n\tis{name}()\n");
                ("a union", format!("interface {{\n{methods}}}"))
            }
            _ if layout.original(id) != id => ("an alias", format!("= {}", layout.bare(ty))),
            _ => ("a type of the spec", layout.bare(ty)),
        };
        if matches!(layout.model.resolve(ty).kind, Kind::Object(_)) && layout.original(id) == id {
            note(EMBEDDING.to_owned());
        }
        let lead = match self.roles.get(name) {
            Some(role) => role.clone(),
            None if ty.docs.text().is_some() => String::new(),
            None => format!("{name} is {noun}."),
        };
        declaration.doc = documented("", &lead, &ty.docs, &notes);
        declaration.body = body;
        if layout.original(id) == id {
            self.add_checks(id, &mut declaration);
        }
        declaration
    }

    /// Adds what an alias gets from the type that it stands for.
    fn add_checks(&self, id: DefinitionId, declaration: &mut Declaration) {
        let Self {
            layout, symbols, ..
        } = self;
        let definition = &layout.model[id];
        let shape = self.shapes().definition(id);
        declaration.recursive = definition.recursive;
        declaration.is_input = self.inputs.contains(&id);
        declaration.shape = Some(match definition.recursive {
            true => shape.replace('\n', "\n\t"),
            false => shape,
        });
        declaration.functions = layout.is_interface(&definition.ty).then(|| Functions {
            parse: symbols.get(id, Symbol::Parse).to_owned(),
            validate: symbols.get(id, Symbol::Validate).to_owned(),
        });
        if let Kind::Object(object) = &layout.model.resolve(&definition.ty).kind {
            declaration.getters = structs::getters(layout, symbols, layout.name(id), object);
        }
    }

    fn constants(&self, id: DefinitionId, list: &Enum) -> Vec<String> {
        let (ty, underlying) = (self.layout.name(id), Underlying::of(list));
        let names = (0..list.values.len()).map(|at| self.symbols.get(id, Symbol::Constant(at)));
        let width = names.clone().map(str::len).max().unwrap_or(0);
        let line = |(name, value)| format!("{name:width$} {ty} = {}", underlying.constant(value));
        names.zip(&list.values).map(line).collect()
    }

    /// The types for those members that are no definition.
    fn members(&self, id: DefinitionId, union: &Union) -> Vec<Declaration> {
        let layout = self.layout;
        let forms = layout.member_forms(id).into_iter().enumerate();
        let declare = |(at, form)| {
            let (name, ty) = (
                self.symbols.get(id, Symbol::Member(at)),
                &union.members[at].ty,
            );
            let body = match form {
                MemberForm::Definition(_) => return None,
                MemberForm::Defined => layout.bare(ty),
                MemberForm::Wrapped => structs::body(&[Row {
                    doc: String::new(),
                    name: "Value".to_owned(),
                    ty: layout.go_type(ty),
                    tag: None,
                }]),
            };
            let lead = format!("{name} is a member of [{}].", layout.name(id));
            Some(Declaration {
                doc: documented("", &lead, &ty.docs, &structs::limits(layout, ty).join(", ")),
                name: name.to_owned(),
                body,
                shape: Some(self.shapes().member(id, ty.shape, form)),
                ..Declaration::default()
            })
        };
        forms.filter_map(declare).collect()
    }
}
