//! The names at package level that follow from those of types.

use std::collections::HashMap;

use super::layout::{Layout, MemberForm};
use super::names;
use crate::model::{DefinitionId, Kind};
use crate::naming::{self, Claim};

/// A package-level name that is declared for a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// The type of the member at this index.
    Member(usize),
    /// The constant for the value at this index.
    Constant(usize),
    /// What stands for `UnmarshalJSON`, where the type is an interface.
    Parse,
    /// What stands for `Validate` there.
    Validate,
}

/// The name of each symbol.
pub struct Symbols(HashMap<(DefinitionId, Symbol), String>);

impl Symbols {
    pub fn new(layout: &Layout<'_>) -> Self {
        let mut names = HashMap::new();
        let mut symbols = Vec::new();
        let mut claims = Vec::new();
        for id in layout.definitions().filter(|&id| layout.original(id) == id) {
            let (name, ty) = (layout.name(id), &layout.model[id].ty);
            let mut claim = |symbol, wanted, key: &str, rank| {
                let key = format!("{name}.{key}");
                symbols.push((id, symbol));
                claims.push(Claim { wanted, key, rank });
            };
            if layout.is_interface(ty) {
                claim(Symbol::Parse, format!("Parse{name}"), "Parse", 1);
                claim(Symbol::Validate, format!("Validate{name}"), "Validate", 1);
            }
            match &ty.kind {
                Kind::Union(union) => {
                    for (at, form) in layout.member_forms(id).into_iter().enumerate() {
                        let (symbol, ident) = (Symbol::Member(at), &union.members[at].ident);
                        match form {
                            MemberForm::Definition(member) => {
                                names.insert((id, symbol), layout.name(member).to_owned());
                            }
                            MemberForm::Defined => {
                                claim(symbol, format!("{name}{ident}"), ident, 0);
                            }
                            MemberForm::Wrapped => {
                                claim(symbol, format!("{name}{ident}Member"), ident, 0);
                            }
                        }
                    }
                }
                Kind::Enum(values) => {
                    let values = values.values.iter();
                    let own: Vec<_> = values.map(|it| Claim::value(it, names::exported)).collect();
                    for (at, ident) in naming::assign(&own, "").iter().enumerate() {
                        claim(Symbol::Constant(at), format!("{name}{ident}"), ident, 2);
                    }
                }
                _ => {}
            }
        }
        let mut taken = names::PACKAGE_LEVEL.to_vec();
        taken.extend(layout.type_names());
        names.extend(symbols.into_iter().zip(names::assign(&taken, claims)));
        Self(names)
    }

    /// The name of one of the package's own functions, which gives way to those from the specs.
    pub fn free_name(&self, layout: &Layout<'_>, wanted: &str) -> String {
        let symbols = self.0.values().map(String::as_str);
        let all = layout.type_names().chain(symbols);
        let taken: Vec<&str> = all.filter(|it| it.starts_with(wanted)).collect();
        names::assign(&taken, [names::claim(wanted.to_owned(), 0)]).remove(0)
    }

    /// The name of one of the symbols of a definition that is not an alias.
    pub fn get(&self, id: DefinitionId, symbol: Symbol) -> &str {
        &self.0[&(id, symbol)]
    }
}
