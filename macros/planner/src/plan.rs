//! The planner's decisions, as data. A macro embeds a [`Plan`] as JSON and the runtime follows it.

use async_graphql_value::ConstValue;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Dialect, Inputs, Member, Policy, RootKind};

/// The page size of a nested paged field, and the runtime's default for a tool's own.
pub const DEFAULT_PAGE_SIZE: usize = 20;

/// The tools that one set of options gives.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    /// In schema order. Disabled tools are in `left_out` instead.
    pub tools: Vec<ToolPlan>,
    /// The input types that the tools' arguments refer to.
    pub inputs: Inputs,
    /// The dialect of the input schemas.
    pub dialect: Dialect,
    /// The most bytes in one input schema.
    pub schema_budget: usize,
    /// Whether the options publish the mutation root.
    pub publishes_mutations: bool,
    /// Fields that gave no tool, and filters that no tool takes.
    pub left_out: Vec<Remark>,
    /// The scalars that still wait for [`fill_scalars`](crate::fill_scalars).
    #[serde(default)]
    pub open_scalars: Vec<String>,
}

/// Everything about one tool.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolPlan {
    /// The name that clients call.
    pub name: String,
    /// A title for people.
    pub title: Option<String>,
    /// Never empty.
    pub description: String,
    /// The kind of its operation.
    pub kind: RootKind,
    /// A tool that is not read-only is a write.
    pub hints: Hints,
    /// An unnamed write on the query or subscription root. Sets of tools merge on binding, so
    /// only then is it known whether mutations are published, and with them this tool.
    pub needs_mutations: bool,
    /// Enabled or hidden.
    pub policy: Policy,
    /// Scopes that a caller needs, all of them.
    pub scopes: Vec<String>,
    /// Compact JSON.
    pub input_schema: Box<RawValue>,
    /// Compact JSON.
    pub output_schema: Option<Box<RawValue>>,
    /// One named operation with its fragments. It has a variable for each of `arguments` and
    /// `supplied`, under the same name, but none for `stream` or `fields_argument`.
    pub operation: String,
    /// What a caller may send.
    pub arguments: Vec<Member>,
    /// Variables that the server fills in.
    pub supplied: Vec<(String, Supply)>,
    /// Input members that this tool neither offers nor accepts: an index into
    /// [`Inputs::objects`], and the member's name.
    pub hidden_members: Vec<(usize, String)>,
    /// Response keys from the root to the tool's value, which the result holds under the last
    /// one. Empty for an operation file, whose result is all of `data`.
    pub path: Vec<String>,
    /// Keys from the top of the result to the id of the record that a write returns.
    pub id_path: Option<Vec<String>>,
    /// One entry for each field whose page size a caller controls.
    pub paging: Vec<Paging>,
    /// For a subscription, the two of `arguments` that bound it.
    pub stream: Option<StreamArguments>,
    /// The one of `arguments`, a list of strings, that narrows the selection.
    pub fields_argument: Option<String>,
    /// The keys that may stand beside the tool's value.
    pub extra_keys: ExtraKeys,
    /// The main types that the tool returns, seen through wrappers. Search reads them.
    pub returns: Vec<String>,
    /// Whether it returns a list or a page of them.
    pub returns_list: bool,
    /// What the planner guessed or left out for this tool.
    pub guesses: Vec<Remark>,
}

impl ToolPlan {
    /// Whether the tool accepts this member of the input object `owner`, or this argument.
    pub fn offers(&self, owner: Option<usize>, member: &Member) -> bool {
        !self.hidden_members.iter().any(|(ty, name)| Some(*ty) == owner && *name == member.name)
    }
}

/// MCP's tool annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hints {
    /// The tool changes nothing.
    #[serde(rename = "readOnlyHint")]
    pub read_only: bool,
    /// The tool may overwrite or delete.
    #[serde(rename = "destructiveHint")]
    pub destructive: bool,
    /// A second, equal call changes nothing more.
    #[serde(rename = "idempotentHint")]
    pub idempotent: bool,
    /// The tool reaches beyond the API's own data.
    #[serde(rename = "openWorldHint")]
    pub open_world: bool,
}

/// How the server fills in a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Supply {
    /// With this value, when the caller omits the argument.
    Default(ConstValue),
    /// Always with this value.
    Fixed(ConstValue),
    /// With a value from the context hook.
    FromContext,
}

/// How one field is paged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paging {
    /// The places that can hold its size. When none does, the first that fits gets the default.
    pub sizes: Vec<PageSize>,
    /// The server sets another of the field's sizes, so none of `sizes` is filled in.
    pub is_preset: bool,
    /// Dotted paths of the arguments that ask for another page, such as `after`.
    pub next: Vec<String>,
    /// Keys from the top of the result to the page's list.
    pub items: Option<Vec<String>>,
    /// Keys from the top of the result to a flag such as `hasNextPage`.
    pub has_more: Option<Vec<String>>,
}

/// A place in the arguments that holds a page size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PageSize {
    /// A variable's name, then members of input objects.
    pub path: Vec<String>,
    /// A sibling whose presence makes this the size to fill in, as `before` does for `last`.
    pub preferred_with: Option<String>,
}

/// The names of the arguments that bound a stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StreamArguments {
    /// `maxEvents`, unless the field has an argument of that name.
    pub max_events: String,
    /// `waitSeconds`, likewise.
    pub wait_seconds: String,
}

/// The keys that the runtime adds to a result. Each gives way to a field of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExtraKeys {
    /// An integer, on reads.
    pub total_count: String,
    /// A string, on reads.
    pub note: String,
    /// A list of GraphQL errors, on reads and streams.
    pub errors: String,
    /// On writes, in place of the value: `{"id"?: any, "message": string, "retrySafe": bool}`.
    pub truncated: String,
}

impl ExtraKeys {
    /// The keys for a result whose own keys are those for which `taken` holds.
    pub fn beside(taken: impl Fn(&str) -> bool) -> Self {
        Self {
            total_count: crate::names::unused("totalCount", &taken),
            note: crate::names::unused("note", &taken),
            errors: crate::names::unused("errors", &taken),
            truncated: crate::names::unused("truncated", &taken),
        }
    }
}

/// A decision for the owner to review.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    /// The field, argument or tool that it is about.
    pub subject: String,
    /// What was decided, and why.
    pub reason: String,
    /// The option that decides otherwise, as the user would write it.
    pub overrule: Option<String>,
}
