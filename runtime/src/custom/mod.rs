//! Tools that are Rust functions rather than GraphQL fields.

mod members;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use futures_util::{Stream, StreamExt};
use graphql_mcp_planner::{
    self as planner, Dialect, ExtraKeys, Hints, Inputs, Member, PageSize, Paging, Policy, RootKind,
    StreamArguments, ToolPlan, names,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::to_raw_value;
use serde_json::{Map, Value, json};

use crate::call::{Event, Events, parse};
use crate::output::to_value;
use crate::server::{Entry, Runner, Types};
use crate::{CallContext, Failure, Outcome, Output};

type Starter<T> = Box<
    dyn Fn(Map<String, Value>, CallContext) -> BoxFuture<'static, Result<T, Failure>> + Send + Sync,
>;

pub(crate) enum Function {
    Once(Starter<Output>),
    Stream(Starter<Events>),
}

/// A custom tool, for [`Tools::with`](crate::Tools::with). Limits, hooks and scopes apply to it
/// as to any other. It counts as a destructive write until it says otherwise.
///
/// ```
/// use graphql_mcp::Tool;
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Words {
///     text: String,
/// }
///
/// let tool = Tool::new("count_words", "Counts words.", |words: Words, _context| async move {
///     Ok(words.text.split_whitespace().count())
/// })
/// .read_only();
/// ```
#[must_use]
pub struct Tool {
    name: String,
    title: Option<String>,
    description: String,
    /// The schema to check by, and the one to list.
    schemas: (Value, Value),
    hints: Hints,
    policy: Policy,
    scopes: Vec<String>,
    page_size: Option<String>,
    runner: Runner,
}

impl Tool {
    /// A tool whose input schema comes from its argument type. A result that is no object goes
    /// under the key `result`.
    pub fn new<A, R, F>(
        name: impl Into<String>,
        description: impl Into<String>,
        function: impl Fn(A, CallContext) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize,
        F: Future<Output = Result<R, Failure>> + Send + 'static,
    {
        let function = Function::Once(Box::new(move |arguments, context| {
            let running = parse(&arguments).map(|arguments| function(arguments, context));
            Box::pin(async move { Output::new(running.map_err(Failure::unapplied)?.await?) })
        }));
        Self::of(name.into(), description.into(), schemas_for::<A>(), Runner::Custom(function))
    }

    /// A tool that returns a stream. A call collects its items as a subscription's events are
    /// collected, and takes `maxEvents` and `waitSeconds` too.
    pub fn stream<A, R, S, F>(
        name: impl Into<String>,
        description: impl Into<String>,
        function: impl Fn(A, CallContext) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema,
        R: Serialize,
        S: Stream<Item = Result<R, Failure>> + Send + 'static,
        F: Future<Output = Result<S, Failure>> + Send + 'static,
    {
        let function = Function::Stream(Box::new(move |arguments, context| {
            let opening = parse(&arguments).map(|arguments| function(arguments, context));
            let event = |item: Result<R, Failure>| {
                Ok(Event { value: to_value(item?)?, problems: Vec::new() })
            };
            Box::pin(
                async move { Ok(opening.map_err(Failure::unapplied)?.await?.map(event).boxed()) },
            )
        }));
        Self::of(name.into(), description.into(), schemas_for::<A>(), Runner::Custom(function))
    }

    /// A tool whose input schema is given at run time, and listed as given. Names, types, string enums
    /// and `required` are checked; other keywords, such as `minimum`, are the function's to check.
    pub fn dynamic<F>(
        name: impl Into<String>,
        description: impl Into<String>,
        input_schema: Value,
        function: impl Fn(Map<String, Value>, CallContext) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Outcome> + Send + 'static,
    {
        let function = Function::Once(Box::new(move |arguments, context| {
            Box::pin(function(arguments, context))
        }));
        Self::of(
            name.into(),
            description.into(),
            (input_schema.clone(), input_schema),
            Runner::Custom(function),
        )
    }

    pub(crate) fn of(
        name: String,
        description: String,
        schemas: (Value, Value),
        runner: Runner,
    ) -> Self {
        let hints =
            Hints { read_only: false, destructive: true, idempotent: false, open_world: false };
        let (policy, scopes) = (Policy::Enabled, Vec::new());
        Self {
            name,
            title: None,
            description,
            schemas,
            hints,
            policy,
            scopes,
            page_size: None,
            runner,
        }
    }

    /// Marks the tool as a read, which a timeout or cancellation may drop part-way.
    pub fn read_only(mut self) -> Self {
        self.hints = Hints { read_only: true, destructive: false, idempotent: true, ..self.hints };
        self
    }

    /// Says whether the tool may overwrite or delete.
    pub fn destructive(mut self, destructive: bool) -> Self {
        self.hints.destructive = destructive;
        self
    }

    /// Says whether it is safe to repeat a call.
    pub fn idempotent(mut self, idempotent: bool) -> Self {
        self.hints.idempotent = idempotent;
        self
    }

    /// Says whether the tool reaches beyond the API's own data.
    pub fn open_world(mut self, open_world: bool) -> Self {
        self.hints.open_world = open_world;
        self
    }

    /// Sets a title for people.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Sets whether the tool is listed and callable.
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Adds scopes that a caller over HTTP needs.
    pub fn scopes(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.scopes.extend(scopes.into_iter().map(Into::into));
        self
    }

    /// Names the argument that is a page size, which the page limits then bound and fill in.
    pub fn page_size(self, argument: impl Into<String>) -> Self {
        Self { page_size: Some(argument.into()), ..self }
    }

    /// Gives nothing for a disabled tool.
    pub(crate) fn into_entry(self) -> Result<Option<Entry>, String> {
        let Self { name, schemas: (checked, mut listed), runner, .. } = self;
        if !names::is_tool_name(&name) {
            return Err(format!(
                "the tool name {name:?} must be 1 to 64 letters, digits, `_` or `-`"
            ));
        }
        if self.description.trim().is_empty() {
            return Err(format!("the tool `{name}` needs a description"));
        }
        if checked["type"] != "object" {
            return Err(format!(
                "the arguments of `{name}` must be an object: a struct, or a schema of `\"type\": \"object\"`"
            ));
        }
        let mut inputs = Inputs::default();
        let mut arguments = members::read(&checked, &mut inputs);
        let open_arguments = !members::is_closed(&checked);
        let paging = self.page_size.map(|size| paging(&name, size, &arguments)).transpose()?;
        let streams = matches!(runner, Runner::Custom(Function::Stream(_)));
        let stream = streams.then(|| add_stream_arguments(&mut arguments, &mut listed));
        let plan = ToolPlan {
            name,
            title: self.title,
            description: self.description,
            kind: if self.hints.read_only { RootKind::Query } else { RootKind::Mutation },
            hints: self.hints,
            needs_mutations: false,
            policy: self.policy,
            scopes: self.scopes,
            input_schema: to_raw_value(&listed).map_err(|error| error.to_string())?,
            output_schema: None,
            operation: String::new(),
            arguments,
            supplied: Vec::new(),
            hidden_members: Vec::new(),
            path: Vec::new(),
            id_path: Some(vec!["id".into()]),
            paging: paging.into_iter().collect(),
            stream,
            fields_argument: None,
            extra_keys: ExtraKeys::beside(|_| false),
            returns: Vec::new(),
            returns_list: false,
            guesses: Vec::new(),
        };
        let types = Arc::new(Types { inputs, dialect: Dialect::Standard, budget: usize::MAX });
        Ok((self.policy != Policy::Disabled).then_some(Entry {
            plan,
            types,
            runner,
            open_arguments,
        }))
    }
}

fn paging(tool: &str, size: String, arguments: &[Member]) -> Result<Paging, String> {
    if !arguments.iter().any(|member| member.name == size) {
        let hint = names::hint(&size, arguments.iter().map(|member| member.name.as_str()));
        return Err(format!("`{tool}` has no argument `{size}`{hint}"));
    }
    let sizes = vec![PageSize { path: vec![size], preferred_with: None }];
    Ok(Paging { sizes, items: Some(vec!["result".into()]), ..Paging::default() })
}

fn schemas_for<A: JsonSchema>() -> (Value, Value) {
    let mut schema = schemars::schema_for!(A).to_value();
    // `()` and unit structs take no arguments.
    if schema["type"] == "null" {
        schema = json!({ "type": "object" });
    }
    if schema.get("additionalProperties").is_none() && members::is_plain(&schema) {
        schema["additionalProperties"] = false.into();
    }
    (schema.clone(), planner::for_clients(schema, Dialect::Standard))
}

fn add_stream_arguments(arguments: &mut Vec<Member>, listed: &mut Value) -> StreamArguments {
    let own = arguments.len();
    let stream = StreamArguments::append_to(arguments);
    let added = planner::input_schema(
        &Inputs::default(),
        &arguments[own..],
        &[],
        Dialect::Standard,
        usize::MAX,
    );
    for name in [&stream.max_events, &stream.wait_seconds] {
        listed["properties"][name] = json!(added)["properties"][name].take();
    }
    stream
}
