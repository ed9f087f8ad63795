//! A whole project.

use std::collections::HashSet;
use std::ops::Index;

use toolspec_core::binding::{Binding, Service, Upstream};
use toolspec_core::dialect::Client;
use toolspec_core::table::{ShapeId, SharedShape, SharedTable};

use super::{
    Completions, DeclaredError, Definition, DefinitionId, Docs, ErrorId, Field, Kind, LintSetting,
    Prompt, Resource, Signature, Tool, Type, Variable,
};
use crate::files::ExternalFiles;
use crate::source::Spanned;

/// A project's specs, free of errors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model {
    /// The `server` section.
    pub server: Server,
    /// The `env` sections, in the order written.
    pub env: Vec<Variable>,
    /// The `services` sections, each with the span of its name.
    pub services: Vec<Spanned<Service>>,
    /// The files that have tools, prompts or resources, in path order.
    pub groups: Vec<Group>,
    /// Every tool, in the order written.
    pub tools: Vec<Tool>,
    /// Every prompt, in the order written.
    pub prompts: Vec<Prompt>,
    /// Every resource and resource template, in the order written.
    pub resources: Vec<Resource>,
    /// The declared errors: its own, and the imported ones that it uses.
    pub errors: Vec<DeclaredError>,
    /// Every type that has a name in generated code.
    pub definitions: Vec<Definition>,
    /// The shape of every type: what its values must be.
    pub shapes: SharedTable,
    /// The docs of each shape, by its id.
    pub(crate) docs: Vec<Docs>,
    /// The files that the specs name outside their folder.
    pub(crate) external_files: ExternalFiles,
    /// `generate.python.package`.
    pub python_package: Option<String>,
    /// `generate.go.module`.
    pub go_module: Option<String>,
    /// `generate.typescript.package`.
    pub typescript_package: Option<String>,
    /// The project's `lint` section. The rules' names are checked by the linter.
    pub lint: Vec<LintSetting>,
    /// The `clients` section. The names are checked by the linter.
    pub clients: Vec<Spanned<String>>,
}

/// A server's name and description, and how it treats arguments.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Server {
    /// `tools` when the specs give none.
    pub name: String,
    /// `0.0.0` when the specs give none.
    pub version: String,
    /// A name for people.
    pub title: Option<String>,
    /// Advice for the model on the server as a whole.
    pub instructions: Option<Spanned<String>>,
    /// Whether arguments that a client has changed on their way are repaired.
    pub repair: bool,
    /// Top-level keys that repair removes.
    pub ignore_keys: Vec<String>,
    /// The size of the largest result, which each tool has already taken as its default.
    pub max_result_bytes: Option<u64>,
}

/// The tools, prompts and resources of one spec file, which share a handler trait.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Group {
    /// The file's path under the specs folder.
    pub path: String,
    /// The trait's name, such as `SearchTools`. No definition has the same.
    pub ident: String,
}

impl Index<DefinitionId> for Model {
    type Output = Definition;

    fn index(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id.0]
    }
}

impl Index<ErrorId> for Model {
    type Output = DeclaredError;

    fn index(&self, id: ErrorId) -> &DeclaredError {
        &self.errors[id.0]
    }
}

impl Model {
    /// The declared error with this code.
    pub fn error(&self, code: &str) -> Option<&DeclaredError> {
        self.errors.iter().find(|error| error.code == code)
    }

    /// The fields of an error's `data`, if that is an object.
    pub fn error_fields(&self, error: &DeclaredError) -> &[Field] {
        let data = error.data.as_ref().map(|it| &self[it.definition].ty);
        data.map_or(&[], |ty| self.resolve(ty).fields())
    }

    /// Every definition, with its id.
    pub fn definitions(&self) -> impl Iterator<Item = (DefinitionId, &Definition)> {
        (0..).map(DefinitionId).zip(&self.definitions)
    }

    /// `ty`, then each type that it refers to in turn. A value must satisfy them all.
    pub fn chain<'a>(&'a self, ty: &'a Type) -> impl Iterator<Item = &'a Type> {
        std::iter::successors(Some(ty), |ty| match ty.kind {
            Kind::Ref(id) => Some(&self[id].ty),
            _ => None,
        })
    }

    /// The end of [`Self::chain`], which is never a reference.
    pub fn resolve<'a>(&'a self, ty: &'a Type) -> &'a Type {
        self.chain(ty).last().unwrap_or(ty)
    }

    /// The description of `ty`, or else of the nearest type that it refers to.
    pub fn description<'a>(&'a self, ty: &'a Type) -> Option<&'a str> {
        self.chain(ty).find_map(|ty| ty.docs.text())
    }

    /// The shape of a tool's input or output.
    pub fn shape(&self, signature: &Signature) -> SharedShape {
        self.shapes.shape(signature.definition.shape())
    }

    /// The docs of a shape.
    pub fn docs(&self, shape: ShapeId) -> &Docs {
        &self.docs[shape.0]
    }

    /// The tools, then what the prompts and the resources have in common with a tool.
    pub fn callables(&self) -> impl Iterator<Item = &Tool> + Clone {
        let prompts = self.prompts.iter().map(|it| &it.tool);
        let resources = self.resources.iter().map(|it| &it.tool);
        self.tools.iter().chain(prompts).chain(resources)
    }

    /// The tools that clients can see.
    pub fn public_tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(|tool| !tool.private)
    }

    /// Every use of a definition from outside the definitions.
    pub(crate) fn signatures_mut(&mut self) -> impl Iterator<Item = &mut Signature> {
        let prompts = self.prompts.iter_mut().map(|it| &mut it.tool);
        let resources = self.resources.iter_mut().map(|it| &mut it.tool);
        let tools = self.tools.iter_mut().chain(prompts).chain(resources);
        let tools = tools.flat_map(|it| std::iter::once(&mut it.input).chain(&mut it.output));
        tools.chain(self.errors.iter_mut().filter_map(|it| it.data.as_mut()))
    }

    /// Whether a Rust server needs code of its author's.
    pub fn has_handlers(&self) -> bool {
        let is_completed = |it: &Completions| !it.handled.is_empty();
        self.tools.iter().any(|tool| tool.binding.is_none())
            || (self.prompts.iter()).any(|it| it.has_handler() || is_completed(&it.completions))
            || (self.resources.iter()).any(|it| it.has_handler() || is_completed(&it.completions))
    }

    /// Every binding, with the span of its key.
    pub fn bindings(&self) -> impl Iterator<Item = &Spanned<Binding>> {
        self.callables().filter_map(|tool| tool.binding.as_ref())
    }

    /// The services that a binding sends requests to.
    pub fn used_services(&self) -> impl Iterator<Item = &Service> {
        let names = self.bindings().filter_map(|it| match &it.value.upstream {
            Upstream::Http(http) => Some(&http.service),
            Upstream::Command(_) => None,
        });
        let names: HashSet<_> = names.collect();
        let services = self.services.iter().map(|it| &it.value);
        services.filter(move |it| names.contains(&it.name))
    }

    /// The known clients among those that the specs name.
    pub fn named_clients(&self) -> impl Iterator<Item = Client> {
        self.clients
            .iter()
            .filter_map(|it| Client::named(&it.value))
    }

    /// Every type written anywhere in the project.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.definitions.iter().flat_map(|it| it.ty.descendants())
    }

    /// The same types, each at the index of its shape.
    pub fn types_by_shape(&self) -> Vec<&Type> {
        let mut types: Vec<&Type> = self.types().collect();
        types.sort_unstable_by_key(|ty| ty.shape);
        types
    }
}
