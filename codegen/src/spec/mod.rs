//! One spec file as it was written, with the mistakes that can be seen without the other files.
//!
//! Reading never stops at a mistake: a bad value is left out, and a bad type is `Form::Broken`.

mod binding;
mod constraints;
mod enums;
mod error;
mod file;
mod form;
pub(crate) mod habits;
mod json_path;
pub mod keys;
mod media_types;
mod paths;
mod placeholder;
mod prompt;
mod reader;
mod signature;
mod template;
mod tool;
mod types;

use std::time::Duration;

use serde_json::{Map, Value};

pub(crate) use binding::{
    ArgumentSpec, BindingSpec, BodySpec, CommandSpec, Encoding, GroupSpec, HttpSpec, ParameterSpec,
    PartForm, PartSpec, ServiceSpec, UpstreamSpec,
};
pub(crate) use constraints::unknown_format;
pub(crate) use enums::distinct_values;
pub(crate) use file::read;
pub(crate) use keys::constrained_by;
pub(crate) use placeholder::BRACE_HELP;
pub(crate) use prompt::{PrimitiveSpec, PromptSpec, ResourceSpec, SourceSpec, UriSpec};
pub(crate) use template::{Role, TemplateSpec, Use};

use crate::model::{Constraints, Docs, Enum, Kind, LintSetting, Server, Variable};
use crate::source::{Span, Spanned};
use crate::yaml::Node;

#[derive(Debug, Default)]
pub(crate) struct FileSpec {
    /// An imported file has only its types and errors.
    pub is_imported: bool,
    /// Whether a path in its `imports` could not be followed.
    pub lacks_an_import: bool,
    pub server: Option<Spanned<Server>>,
    pub env: Vec<Variable>,
    /// The variables that its templates name.
    pub named_variables: Vec<String>,
    pub services: Vec<ServiceSpec>,
    pub service: Option<Spanned<String>>,
    pub types: Vec<(String, TypeSpec)>,
    pub errors: Vec<ErrorSpec>,
    /// The tools, then the prompts and the resources.
    pub tools: Vec<ToolSpec>,
    pub python_package: Option<Spanned<String>>,
    pub go_module: Option<Spanned<String>>,
    pub typescript_package: Option<Spanned<String>>,
    pub lint: Vec<LintSetting>,
    pub clients: Vec<Spanned<String>>,
}

#[derive(Debug)]
pub(crate) struct ToolSpec {
    pub primitive: PrimitiveSpec,
    pub name: Spanned<String>,
    pub old_names: Vec<Spanned<String>>,
    pub code_name: Option<String>,
    pub docs: Docs,
    pub annotations: Option<Spanned<Map<String, Value>>>,
    pub icons: Vec<Value>,
    pub meta: Map<String, Value>,
    /// Named, an object, or broken; the same goes for `output`.
    pub input: TypeSpec,
    pub output: Option<TypeSpec>,
    pub binding: Option<BindingSpec>,
    pub private: bool,
    pub max_result_bytes: Option<u64>,
    pub errors: Vec<Spanned<String>>,
    pub examples: Vec<ExampleSpec>,
    pub timeout: Option<Duration>,
    pub scopes: Vec<String>,
    pub lint: Vec<LintSetting>,
}

#[derive(Debug)]
pub(crate) struct ErrorSpec {
    pub code: Spanned<String>,
    pub code_name: Option<String>,
    pub docs: Docs,
    pub retryable: bool,
    pub data: Option<TypeSpec>,
}

#[derive(Debug)]
pub(crate) struct ExampleSpec {
    pub description: Option<String>,
    pub input: Node,
    pub output: Option<Node>,
}

#[derive(Debug)]
pub(crate) struct TypeSpec {
    /// The key that it stands under, or else the type itself.
    pub span: Span,
    pub form: Form,
    pub nullable: bool,
    /// Without `property_names` and `one_of`, which need other types resolved.
    pub constraints: Constraints,
    pub property_names: Option<Box<TypeSpec>>,
    /// Without `examples`.
    pub docs: Docs,
    pub rust: Option<String>,
    pub written: Written,
}

/// What the checker needs of a type's text beyond what the model keeps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Written {
    /// The whole type.
    pub node: Option<Node>,
    pub name: Option<String>,
    pub default: Option<Node>,
    /// Where a field says `complete: true`.
    pub complete: Option<Span>,
    pub examples: Vec<Node>,
    /// The values of `enum` or `const`.
    pub values: Vec<Node>,
    pub discriminator: Option<Spanned<String>>,
    /// The keys of the constraints that apply to one JSON type.
    pub constraints: Vec<Spanned<&'static str>>,
}

#[derive(Debug)]
pub(crate) enum Form {
    /// A mistake was reported, and nothing more should be said of this type.
    Broken,
    /// A kind with no type inside it.
    Simple(Kind),
    Named(Spanned<String>),
    Array(Box<TypeSpec>),
    Map(Box<TypeSpec>),
    Tuple(Vec<TypeSpec>),
    Object(ObjectSpec),
    Enum(Enum),
    Union {
        members: Vec<TypeSpec>,
        exclusive: bool,
    },
}

#[derive(Debug, Default)]
pub(crate) struct ObjectSpec {
    pub bases: Vec<Spanned<String>>,
    pub fields: Vec<FieldSpec>,
    pub extra: ExtraSpec,
    /// Whether a mistake may have hidden some of its fields.
    pub incomplete: bool,
}

#[derive(Debug, Default)]
pub(crate) enum ExtraSpec {
    #[default]
    Unstated,
    Refused,
    Kept(Box<TypeSpec>),
}

#[derive(Debug)]
pub(crate) struct FieldSpec {
    pub name: String,
    pub old_names: Vec<Spanned<String>>,
    pub optional: bool,
    pub ty: TypeSpec,
}

/// Where a type is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Field,
    /// Under `propertyNames`, where `type: string` is the default.
    Key,
    Other,
}

impl TypeSpec {
    fn new(form: Form, span: Span) -> Self {
        Self {
            span,
            form,
            nullable: false,
            constraints: Constraints::default(),
            property_names: None,
            docs: Docs::default(),
            rust: None,
            written: Written::default(),
        }
    }
}

impl Form {
    /// Whether generated code needs a named type for it.
    pub fn needs_definition(&self) -> bool {
        matches!(
            self,
            Self::Tuple(_) | Self::Object(_) | Self::Enum(_) | Self::Union { .. }
        )
    }
}

impl Written {
    /// The type without its prose and in one spelling, so that two can be compared.
    pub fn essence(&self) -> String {
        let mut keys = match self.node.as_ref().and_then(|node| node.to_json().ok()) {
            Some(Value::Object(keys)) => keys,
            name => Map::from_iter([("type".to_owned(), name.into())]),
        };
        keys.retain(|key, _| !["description", "title", "examples", "deprecated"].contains(&&**key));
        crate::json::canonical(&Value::Object(keys))
    }
}
