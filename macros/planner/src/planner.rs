//! One run of the planner.

use std::collections::HashMap;
use std::rc::Rc;

use crate::facts::Facts;
use crate::footprint::Recorder;
use crate::levels::{Level, Levels};
use crate::operations::{self, Operation};
use crate::report::Report;
use crate::schema::{Field, Kind, Mask, Target, TypeDef, TypeId};
use crate::table::Table;
use crate::view::{self, View};
use crate::{
    DEFAULT_SCHEMA_BUDGET, Diagnostic, Footprint, Options, Plan, RootKind, Schema, Word, names,
};

/// What [`plan`] gives.
#[derive(Clone, Debug, Default)]
pub struct Planned {
    /// As many of the tools as could be planned.
    pub plan: Plan,
    /// What those tools rely on.
    pub footprint: Footprint,
    /// Every mistake in the options, once.
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) struct Planner<'s> {
    pub schema: &'s Schema,
    pub facts: &'s Facts<'s>,
    pub report: &'s Report,
    pub prefix: &'s str,
    pub open_scalars: &'s [TypeId],
    pub operations: &'s [Operation],
    pub uploads: Mask,
    /// What is hidden from all tools.
    shared_hide: &'s [Target],
    pub shared: Rc<View<'s>>,
    views: Vec<Rc<View<'s>>>,
    pub table: Table<'s>,
    pub recorder: Recorder<'s>,
    /// The names of the tools so far, each with the path that has it.
    pub taken: HashMap<String, String>,
    pub plan: Plan,
}

/// Plans the tools that the options ask of the schema.
pub fn plan(schema: &Schema, options: &Options) -> Planned {
    let report = Report::default();
    let facts = Facts::new(schema);
    let top = Level::new(schema, &options.settings, true, &report);
    let only_root = options.roots.len() == 1;
    let roots =
        options.roots.iter().map(|root| Level::new(schema, &root.settings, only_root, &report));
    let roots: Vec<_> = roots.collect();
    let shared_levels = [&top].into_iter().chain(roots.iter().filter(|_| only_root));
    let is_revealed =
        |field: &Field| shared_levels.clone().any(|level| level.reveal.contains(&field.id));
    let mut probes = facts.probes();
    probes.retain(|probe| !probe.secret.is_some_and(is_revealed));
    let hidden = shared_levels.clone().flat_map(|level| level.hide.iter().copied());
    let shared_hide =
        sorted(hidden.chain(probes.iter().map(|probe| Target::Field(probe.input.id))));
    let shared = Rc::new(View::new(&facts, shared_hide.clone(), Vec::new()));
    let open_scalars = open_scalars(schema, &options.scalars, &report);
    let operations = operations::load(schema, &options.operations, &report);

    let mut planner = Planner {
        schema,
        facts: &facts,
        report: &report,
        prefix: prefix(options.prefix.as_ref(), &report),
        open_scalars: &open_scalars,
        operations: &operations,
        uploads: Mask::new(schema, view::uploads(schema)),
        shared_hide: &shared_hide,
        views: vec![shared.clone()],
        shared: shared.clone(),
        table: Table::new(schema, &shared.mask, &open_scalars),
        recorder: Recorder::new(schema),
        taken: HashMap::new(),
        plan: Plan {
            dialect: options.dialect,
            schema_budget: options.schema_budget.unwrap_or(DEFAULT_SCHEMA_BUDGET),
            open_scalars: open_scalars
                .iter()
                .map(|id| schema.types[*id].name.to_string())
                .collect(),
            ..Plan::default()
        },
    };
    let mut published: Vec<(RootKind, _, _)> = Vec::new();
    for (root, level) in options.roots.iter().zip(&roots) {
        match planner.root_kind(root) {
            Some(kind) if published.iter().any(|(earlier, ..)| *earlier == kind) => {
                report.at(root.origin, format!("the {} root is named twice", kind.keyword()));
            }
            kind => published.extend(kind.map(|kind| (kind, root, level))),
        }
    }
    published.sort_by_key(|(kind, ..)| *kind);
    for (kind, root, level) in &published {
        planner.plan.publishes_mutations |= *kind == RootKind::Mutation;
        planner.publish(*kind, root, &[&top, level]);
    }
    for operation in &operations {
        planner.publish_operation(operation, &top, &published);
    }

    probes
        .retain(|probe| planner.table.has(probe.input.owner) || schema.is_root(probe.input.owner));
    planner.plan.left_out.extend(probes.iter().map(|probe| probe.remark(schema)));

    top.check_used(schema, "any tool", &report);
    for (kind, root, level) in &published {
        level.check_depth(root.origin, &report);
        level.check_used(schema, &format!("any {} tool", kind.keyword()), &report);
    }
    let files = options.operations.iter().map(|file| file.name.origin);
    let origin =
        options.roots.iter().map(|root| root.origin).chain(files).next().unwrap_or_default();
    top.check_depth(origin, &report);
    for (ty, tool) in planner.recorder.undefined() {
        let name = &ty.name;
        report.at(
            origin,
            format!(
                "the schema does not define `{name}`, which tool `{tool}` \
             uses; add its definition, such as `scalar {name}`"
            ),
        );
    }
    let footprint = planner.recorder.finish();
    let plan = Plan { inputs: planner.table.inputs, ..planner.plan };
    Planned { plan, footprint, diagnostics: report.finish() }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn prefix<'o>(prefix: Option<&'o Word>, report: &Report) -> &'o str {
    let Some(word) = prefix else { return "" };
    let Some(fault) = names::prefix_fault(&word.text) else { return &word.text };
    report.word(word, fault);
    ""
}

fn open_scalars(schema: &Schema, words: &[Word], report: &Report) -> Vec<TypeId> {
    let find = |word: &Word| {
        let ty = report.found(word, schema.find_type(&word.text))?;
        if ty.kind != Kind::Scalar {
            report.word(word, format!("`{}` is not a custom scalar", ty.name));
        }
        (ty.kind == Kind::Scalar).then_some(ty.id)
    };
    words.iter().filter_map(find).collect()
}

impl<'s> Planner<'s> {
    /// Tools that hide and reveal the same share a view, and with it their selections.
    pub(crate) fn view(&mut self, levels: &Levels) -> Rc<View<'s>> {
        let hide = levels.0.iter().flat_map(|level| &level.hide).chain(self.shared_hide);
        let hide = sorted(hide.copied());
        let reveal = sorted(levels.0.iter().flat_map(|level| level.reveal.iter().copied()));
        if let Some(view) = self.views.iter().find(|view| view.is_for(&hide, &reveal)) {
            return view.clone();
        }
        let view = Rc::new(View::new(self.facts, hide, reveal));
        self.views.push(view.clone());
        view
    }

    pub(crate) fn is_operation(&self, path: &[Word]) -> bool {
        matches!(path, [word] if self.operations.iter().any(|o| names::same(&o.name, &word.text)))
    }

    /// Whether `tool(path)` under a root means an operation. A field's exact name wins, then an
    /// operation's, then a field's in Rust spelling.
    pub(crate) fn configures_operation(&self, root: &TypeDef, path: &[Word]) -> bool {
        self.is_operation(path)
            && root.field(&path[0].text).is_none()
            && (self.operations.iter().any(|operation| operation.name == path[0].text)
                || root.find(&path[0].text).is_err())
    }
}
