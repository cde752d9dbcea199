//! Assembles one tool, whether it comes from a field or from an operation file.

mod arguments;
mod describe;
mod field;
mod operation;
mod pages;
mod secret;

use arguments::Variable;

use crate::facts::Bar;
use crate::json::output::{Content, Output};
use crate::levels::Levels;
use crate::planner::Planner;
use crate::schema::Field;
use crate::select::Selection;
use crate::view::View;
use crate::*;

/// What the options say about one tool.
pub(crate) struct Draft<'a, 's> {
    pub kind: RootKind,
    /// Where a mistake is shown that no single word causes.
    pub origin: Origin,
    /// What `tool(…)` would call it.
    pub path: String,
    pub options: Option<&'s ToolOptions>,
    /// The `tool` options of its namespaces, and last its own.
    pub inherited: Vec<&'s ToolOptions>,
    pub levels: Levels<'a, 's>,
    pub view: &'a View<'s>,
}

/// Why a field gives no tool.
pub(crate) struct Refusal {
    pub reason: String,
    pub overrule: Option<String>,
    /// Whether it is a mistake to have named the field.
    pub is_fault: bool,
}

impl Refusal {
    pub fn choice(reason: &str, overrule: Option<String>) -> Self {
        Self { reason: reason.into(), overrule, is_fault: false }
    }

    pub fn fault(reason: &str, overrule: Option<String>) -> Self {
        Self { is_fault: true, ..Self::choice(reason, overrule) }
    }
}

/// What differs between the two sources of tools.
struct Parts<'a, 's> {
    /// Without the prefix.
    name: String,
    description: String,
    /// The fields from the root to the action, if there is just one.
    steps: &'a [&'s Field],
    write: bool,
    needs_mutations: bool,
    variables: &'a [Variable<'s>],
    /// The operation's selection on its root.
    data: &'a Selection<'s>,
    content: Content<'a, 's>,
    /// Given the tool's name.
    operation: &'a dyn Fn(&str) -> String,
    path: Vec<String>,
    guesses: Vec<Remark>,
}

impl Draft<'_, '_> {
    fn hint(&self, get: impl Fn(&ToolOptions) -> Option<bool>) -> Option<bool> {
        self.inherited.iter().rev().find_map(|options| get(options))
    }

    /// An option of this tool, as the user would write it.
    fn option(&self, option: &str) -> String {
        format!("tool({}, {option})", self.path)
    }

    fn has_output_schema(&self) -> bool {
        self.levels.nearest(|settings| settings.output_schema).unwrap_or(true)
    }

    /// Whether the tool writes. `action` is what makes a query or a subscription seem to.
    fn writes(&self, action: Option<&Field>, guesses: &mut Vec<Remark>) -> bool {
        if let Some(read_only) = self.hint(|options| options.read_only) {
            return !read_only;
        }
        if let Some(action) = action.filter(|_| self.kind != RootKind::Mutation) {
            let verb = verbs::late_verb(self.view.schema, action);
            let verb = verb.as_deref().unwrap_or(action.name.first());
            let reason = format!("a write, because `{verb}` is a writing verb");
            guesses.push(Remark::new(&action.name, reason, self.option("read_only = true")));
        }
        action.is_some() || self.kind == RootKind::Mutation
    }
}

/// The first field below the root that a written selection runs as an action.
fn action_in<'s>(view: &View<'s>, selection: &Selection<'s>) -> Option<&'s Field> {
    let mut found = None;
    selection.walk(&mut |inner| {
        let mut fields = inner.fields.iter().map(|selected| selected.field);
        if !view.schema.is_root(inner.on.id) {
            found = found.or_else(|| fields.find(|f| view.facts.bar(f) == Some(Bar::Action)));
        }
    });
    found
}

impl<'s> Planner<'s> {
    /// Finishes a tool and adds it to the plan. What it uses is recorded but for its selection.
    fn add_tool(&mut self, draft: &Draft<'_, 's>, parts: Parts<'_, 's>) -> Result<(), Refusal> {
        let policy = draft.levels.nearest(|settings| settings.policy).unwrap_or_default();
        let (view, write) = (draft.view, parts.write);
        let mut guesses = parts.guesses;
        let pages = pages::find(
            self.report,
            draft,
            parts.data,
            &parts.path,
            parts.variables,
            write,
            &mut guesses,
        );
        if policy == Policy::Disabled {
            return Err(Refusal::choice("its policy is `disabled`", None));
        }
        let name = self.name(draft, &parts.name);
        self.recorder.start(&name);

        let offered = || parts.variables.iter().filter(|variable| variable.is_offered());
        let mut arguments: Vec<_> =
            offered().map(|variable| self.table.argument(&variable.field)).collect();
        let shared = view.hides_as(&self.shared);
        let refused =
            self.recorder.inputs(view, offered().map(|v| v.field.named).collect(), shared);
        let hidden = refused.into_iter().chain(pages.sizeless).filter_map(|m| self.table.locate(m));
        let mut hidden_members: Vec<_> = hidden.collect();
        hidden_members.sort();
        hidden_members.dedup();
        let is_update = write
            && hints::updates(parts.steps)
            && describe::takes_null(&self.table.inputs, &arguments);

        let streams = draft.kind == RootKind::Subscription;
        let supplied =
            parts.variables.iter().filter_map(|v| Some((v.name().to_owned(), v.supply.clone()?)));
        let supplied: Vec<_> = supplied.collect();
        // The runtime's own arguments must not take the name of one that the server supplies.
        let own = arguments.len();
        let unoffered = parts.variables.iter().filter(|variable| !variable.is_offered());
        arguments
            .extend(unoffered.map(|variable| Member::optional(variable.name(), "", Shape::Int)));
        let reserved = own..arguments.len();
        let stream = streams.then(|| StreamArguments::append_to(&mut arguments));
        let fields_argument = self.narrows(draft, write, &parts.content).then(|| {
            let name = names::unused("fields", |name| arguments.iter().any(|a| a.name == name));
            arguments.push(fields_member(&name));
            name
        });
        arguments.drain(reserved);

        let (dialect, budget) = (self.plan.dialect, self.plan.schema_budget);
        let input =
            json::input::fitted(&self.table.inputs, &arguments, &hidden_members, dialect, budget);
        if !input.cut.is_empty() {
            let subject = names::listed(input.cut.iter().map(String::as_str)).replace('`', "");
            let reason = "not spelled out in full in the input schema, for recursion or size";
            guesses.push(Remark::new(subject, reason, "dialect = exact".into()));
        }
        let extra_keys = match &parts.content {
            _ if streams => ExtraKeys::beside(|_| false),
            Content::Field { selected, .. } => ExtraKeys::beside(|key| key == selected.key()),
            Content::Data(data) => {
                ExtraKeys::beside(|key| data.flat().iter().any(|(_, s)| s.key() == key))
            }
        };
        let output_schema = draft.has_output_schema().then(|| {
            let (schema, open_scalars) = (self.schema, self.open_scalars);
            let output = Output { schema, mask: &view.mask, open_scalars, out: String::new() };
            json::raw(output.result(&parts.content, draft.kind, write, &extra_keys))
        });
        let roots: Vec<_> = match &parts.content {
            Content::Field { selected, .. } => vec![*selected],
            Content::Data(data) => data.flat().into_iter().map(|(_, selected)| selected).collect(),
        };

        let own_description = draft.options.and_then(|options| options.description.clone());
        let mut description = parts.description;
        if is_update {
            description.push_str(describe::UPDATE_NOTE);
        }
        self.plan.tools.push(ToolPlan {
            operation: (parts.operation)(&name),
            name,
            title: draft.options.and_then(|options| options.title.clone()),
            description: own_description
                .filter(|text| !text.trim().is_empty())
                .unwrap_or(description),
            kind: draft.kind,
            hints: hints_of(draft, parts.steps, write, &mut guesses),
            needs_mutations: parts.needs_mutations,
            policy,
            scopes: draft.levels.scopes(),
            input_schema: json::raw(input.text),
            output_schema,
            arguments,
            supplied,
            hidden_members,
            path: parts.path,
            id_path: (write && !streams)
                .then(|| roots.iter().find_map(|r| describe::id_path(view, r)))
                .flatten(),
            paging: pages.paging,
            stream,
            fields_argument,
            extra_keys,
            returns: describe::returned_types(view, &roots),
            returns_list: roots.iter().any(|root| describe::returns_list(view, root.field)),
            guesses,
        });
        Ok(())
    }

    fn name(&mut self, draft: &Draft, generated: &str) -> String {
        let given = draft.options.and_then(|options| options.name.as_ref());
        let name =
            given.map_or_else(|| format!("{}{generated}", self.prefix), |word| word.text.clone());
        let origin = given.map_or(draft.origin, |word| word.origin);
        let subject = format!("the {} `{}`", draft.kind.keyword(), draft.path);
        let fix = format!("rename it with `{}`", draft.option("name = \"…\""));
        let problem = match self.taken.insert(name.clone(), subject.clone()) {
            Some(other) => format!("{other} and {subject} both give a tool called `{name}`; {fix}"),
            None if names::is_tool_name(&name) => return name,
            None if given.is_some() => names::tool_name_fault(&name).unwrap_or_default(),
            None => format!("the tool name `{name}` has over 64 characters; {fix}"),
        };
        self.report.at(origin, problem);
        name
    }

    /// Whether the tool takes the `fields` argument.
    fn narrows(&self, draft: &Draft, write: bool, content: &Content) -> bool {
        let is_leaf =
            matches!(content, Content::Field { selected, .. } if selected.below.is_none());
        let can = !write && !is_leaf && draft.kind != RootKind::Subscription;
        if !can
            && draft.options.is_some_and(|options| options.settings.fields_argument == Some(true))
        {
            let message = format!(
                "`fields_argument` does nothing on `{}`: it is for queries that return objects",
                draft.path
            );
            self.report.at(draft.origin, message);
        }
        can && draft.levels.nearest(|settings| settings.fields_argument).unwrap_or(false)
    }
}

fn hints_of<'s>(
    draft: &Draft<'_, 's>,
    steps: &[&'s Field],
    write: bool,
    guesses: &mut Vec<Remark>,
) -> Hints {
    let (destructive, idempotent) = (draft.hint(|o| o.destructive), draft.hint(|o| o.idempotent));
    let (guess, reason) =
        if write { hints::of_write(draft.view, steps) } else { (hints::READ, String::new()) };
    if write && (destructive.is_none() || idempotent.is_none()) {
        let not = |holds| if holds { "" } else { "not " };
        let verdict = format!(
            "{}destructive and {}idempotent",
            not(guess.destructive),
            not(guess.idempotent)
        );
        let option = draft.option("destructive = …, idempotent = …");
        guesses.push(Remark::new("hints", format!("{verdict}: {reason}"), option));
    }
    Hints {
        destructive: destructive.unwrap_or(guess.destructive),
        idempotent: idempotent.unwrap_or(guess.idempotent),
        open_world: draft.hint(|options| options.open_world).unwrap_or(guess.open_world),
        ..guess
    }
}
