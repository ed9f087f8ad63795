//! From a message's bytes to what it asks for.

use rmcp::ErrorData;
use rmcp::model::{InitializeRequestParams, MetaObject, RequestId, RequestMetaObject};
use serde_json::{Map, Value};
use toolspec_core::count_values;
use toolspec_core::split::{Members, SyntaxError, members, nested_members};

use super::id_scanner::IdScanner;
use super::params::Params;
use super::{completions, listen, prompts, resources};
use crate::server::revision::Revision;
use crate::value;

/// The most values in a part other than `arguments`. These parts are parsed, and copied several times.
const PART_VALUES: usize = 50_000;

/// The members of `params` that are found without parsing it.
const PARAMS_KEYS: [&str; 6] = [
    "_meta",
    "cursor",
    "name",
    "arguments",
    "inputResponses",
    "requestState",
];

/// A message from a client.
pub enum Message {
    Request(Box<Request>),
    Notification {
        #[cfg_attr(not(feature = "http"), expect(dead_code))]
        method: String,
        /// The request that it cancels.
        cancels: Option<RequestId>,
    },
    /// The answer to a request of ours. It has no result if it is an error.
    Response {
        id: RequestId,
        result: Option<Value>,
    },
}

pub struct Request {
    pub id: RequestId,
    pub method: String,
    pub meta: RequestMetaObject,
    pub operation: Operation,
}

/// What a request asks for.
pub enum Operation {
    Initialize(Box<InitializeRequestParams>),
    Discover,
    Ping,
    ListTools {
        cursor: Option<String>,
    },
    CallTool(CallParams),
    Prompts(prompts::Request),
    Resources(resources::Request),
    Complete(completions::Request),
    Listen(listen::Request),
    /// One of those, with `params` that do not fit it.
    Invalid(ErrorData),
    /// Any other method.
    Unknown,
}

pub struct CallParams {
    pub name: String,
    /// As they were sent, for the tool's own checks. `null` or none at all counts as `{}`.
    pub arguments: String,
    pub input_responses: Map<String, Value>,
    pub request_state: Option<String>,
}

/// Bytes that are no message.
pub enum Fault {
    /// To be answered with this error.
    Invalid(Option<RequestId>, Box<ErrorData>),
    /// A broken notification or response, which JSON-RPC forbids answering.
    Ignored,
}

/// Why a part of a message cannot be used.
enum Unreadable {
    Syntax(String),
    Request(&'static str),
    TooManyValues,
}

impl From<serde_json::Error> for Unreadable {
    fn from(error: serde_json::Error) -> Self {
        Self::Syntax(error.to_string())
    }
}

impl From<SyntaxError> for Unreadable {
    fn from(error: SyntaxError) -> Self {
        Self::Syntax(error.to_string())
    }
}

/// `text` without a byte-order mark or the space around it.
pub fn trim(text: &[u8]) -> &[u8] {
    let unmarked = text.strip_prefix("\u{feff}".as_bytes());
    unmarked.unwrap_or(text).trim_ascii()
}

/// Decodes one [trimmed](trim) message.
pub fn decode(bytes: &[u8]) -> Result<Message, Fault> {
    let error = match str::from_utf8(bytes).map(message) {
        Ok(Ok(message)) => return message.ok_or(Fault::Ignored),
        Ok(Err(Unreadable::Request(cause))) => ErrorData::invalid_request(cause, None),
        Ok(Err(Unreadable::TooManyValues)) => {
            let cause = format!(
                r#"outside "arguments", the message is over the limit of {PART_VALUES} values and keys"#
            );
            ErrorData::invalid_request(cause, None)
        }
        Ok(Err(Unreadable::Syntax(error))) => {
            ErrorData::parse_error(format!("the message cannot be read as JSON: {error}"), None)
        }
        Err(error) => ErrorData::parse_error(format!("the message is not UTF-8: {error}"), None),
    };
    Err(Fault::Invalid(IdScanner::scan(bytes), error.into()))
}

/// `None` for a notification or a response that is broken.
fn message(text: &str) -> Result<Option<Message>, Unreadable> {
    let keys = ["jsonrpc", "id", "method", "params", "result", "error"];
    let ([jsonrpc, id, method, params, result, error], known) =
        nested_members(text, keys, "params", PARAMS_KEYS)?
            .ok_or(Unreadable::Request("a message must be a JSON object"))?;
    if method.is_none() && result.or(error).is_some() {
        let result = result.and_then(|result| parse(result).ok());
        return Ok(request_id(id).map(|id| Message::Response { id, result }));
    }
    if string(jsonrpc)?.as_deref() != Some("2.0") {
        return Err(Unreadable::Request(r#""jsonrpc" must be "2.0""#));
    }
    let method = string(method)?.ok_or(Unreadable::Request(r#""method" must be a string"#))?;
    // Some clients write empty parameters as an empty array.
    let params = given(params).filter(|params| !is_empty_array(params));
    if id.is_none() {
        return Ok(notification(method, params));
    }
    let id = request_id(id).ok_or(Unreadable::Request(
        r#""id" must be a string or a 64-bit integer"#,
    ))?;
    let request = request(id, method, params, known)?;
    Ok(Some(Message::Request(Box::new(request))))
}

fn notification(method: String, params: Option<&str>) -> Option<Message> {
    let [request] = members(params.unwrap_or("{}"), ["requestId"]).ok()??;
    let cancels = request_id(request).filter(|_| method == "notifications/cancelled");
    Some(Message::Notification { method, cancels })
}

/// `known` has the members of `params` with the [`PARAMS_KEYS`].
fn request(
    id: RequestId,
    method: String,
    params: Option<&str>,
    known: Members<'_, 6>,
) -> Result<Request, Unreadable> {
    const NOT_OBJECTS: Unreadable =
        Unreadable::Request(r#""params" and its "_meta" must be objects"#);
    let text = params.unwrap_or("{}");
    if !text.starts_with('{') {
        return Err(NOT_OBJECTS);
    }
    let [meta, cursor, call @ ..] = known.map(given);
    let meta = RequestMetaObject(MetaObject(object(meta)?.ok_or(NOT_OBJECTS)?));
    let parsed = || parse(text).map(Params::new);
    let operation = match &*method {
        "tools/call" => call_tool(call)?,
        "tools/list" => match string(cursor)? {
            None if cursor.is_some() => Err(r#""cursor" must be a string"#.into()),
            cursor => Ok(Operation::ListTools { cursor }),
        },
        "prompts/list" => prompts::Request::list(parsed()?).map(Operation::Prompts),
        "prompts/get" => prompts::Request::get(parsed()?).map(Operation::Prompts),
        "resources/list" => resources::Request::list(parsed()?, false).map(Operation::Resources),
        "resources/templates/list" => {
            resources::Request::list(parsed()?, true).map(Operation::Resources)
        }
        "resources/read" => resources::Request::read(parsed()?).map(Operation::Resources),
        "resources/subscribe" => resources::Request::subscribe(parsed()?).map(Operation::Resources),
        "resources/unsubscribe" => {
            resources::Request::unsubscribe(parsed()?).map(Operation::Resources)
        }
        "completion/complete" => completions::Request::new(parsed()?).map(Operation::Complete),
        "subscriptions/listen" => listen::Request::new(parsed()?).map(Operation::Listen),
        "initialize" => initialize(&parse(text)?, &meta),
        // Nothing reads their parameters, but the limits hold for those too.
        "server/discover" => parsed().map(|_| Ok(Operation::Discover))?,
        "ping" => parsed().map(|_| Ok(Operation::Ping))?,
        _ => parsed().map(|_| Ok(Operation::Unknown))?,
    };
    let operation = operation.unwrap_or_else(|cause| {
        let message = format!("invalid parameters for {method}: {cause}");
        Operation::Invalid(ErrorData::invalid_params(message, None))
    });
    Ok(Request {
        id,
        method,
        meta,
        operation,
    })
}

/// The inner error is what is wrong with the parameters.
fn call_tool(
    [name, arguments, responses, state]: [Option<&str>; 4],
) -> Result<Result<Operation, String>, Unreadable> {
    let cause = match (string(name)?, object(responses)?, string(state)?) {
        (None, ..) => r#""name" must be a string"#,
        (_, None, _) => r#""inputResponses" must be an object"#,
        (.., None) if state.is_some() => r#""requestState" must be a string"#,
        (Some(name), Some(input_responses), request_state) => {
            return Ok(Ok(Operation::CallTool(CallParams {
                name,
                arguments: arguments.unwrap_or("{}").to_owned(),
                input_responses,
                request_state,
            })));
        }
    };
    Ok(Err(cause.into()))
}

fn initialize(params: &Value, meta: &RequestMetaObject) -> Result<Operation, String> {
    // Revision 2026-07-28 has no such method, which is what its clients are to be told.
    let is_removed = (meta.protocol_version())
        .is_some_and(|version| version.as_str() >= Revision::Jul2026.version().as_str());
    match serde_path_to_error::deserialize(params) {
        Ok(params) => Ok(Operation::Initialize(Box::new(params))),
        Err(_) if is_removed => Ok(Operation::Unknown),
        Err(error) => Err(error.to_string()),
    }
}

fn parse(part: &str) -> Result<Value, Unreadable> {
    if count_values(part.as_bytes()) > PART_VALUES {
        return Err(Unreadable::TooManyValues);
    }
    Ok(value::parse(part)?)
}

/// An optional member, unless it is `null`.
fn given(json: Option<&str>) -> Option<&str> {
    json.filter(|json| *json != "null")
}

fn is_empty_array(json: &str) -> bool {
    let items = json.strip_prefix('[');
    items.is_some_and(|items| items.trim_ascii_start() == "]")
}

/// `None` for a member that is absent, or of another type.
fn string(json: Option<&str>) -> serde_json::Result<Option<String>> {
    let json = json.filter(|json| json.starts_with('"'));
    json.map(serde_json::from_str).transpose()
}

/// Empty for a member that is absent, and `None` for one of another type.
fn object(json: Option<&str>) -> Result<Option<Map<String, Value>>, Unreadable> {
    Ok(match json.map(parse).transpose()? {
        None => Some(Map::new()),
        Some(Value::Object(object)) => Some(object),
        Some(_) => None,
    })
}

fn request_id(json: Option<&str>) -> Option<RequestId> {
    match string(json).ok()? {
        Some(id) => Some(RequestId::String(id.into())),
        None => json?.parse().ok().map(RequestId::Number),
    }
}
