//! What a tool says about itself.

use crate::facts::Wrapper;
use crate::schema::{Field, Kind};
use crate::select::Selected;
use crate::view::View;
use crate::words::ID_FIELDS;
use crate::{Inputs, Member, RootKind, Shape};

/// How many returned types a plan names for one tool.
const MOST_RETURNS: usize = 8;

pub(super) const UPDATE_NOTE: &str = "\n\nOmit a field to keep its value; null may clear it.";

/// Whether an argument, or a member of one, takes null.
pub(super) fn takes_null(inputs: &Inputs, arguments: &[Member]) -> bool {
    arguments.iter().any(|argument| {
        let nested =
            |member: &Member| member.ty.nullable || matches!(member.ty.shape, Shape::Object(_));
        match argument.ty.shape {
            _ if argument.ty.nullable => true,
            Shape::Object(index) => inputs.objects[index].members.iter().any(nested),
            _ => false,
        }
    })
}

/// A description made from the names and types on a path.
pub(super) fn signature<'s>(
    view: &View<'s>,
    kind: RootKind,
    words: &[&str],
    field: Option<&'s Field>,
) -> String {
    let mut sentence = words.join(" ");
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let verb = if kind == RootKind::Subscription { "Each event is" } else { "Returns" };
    let Some(field) = field else { return format!("{sentence}.") };
    let mut ty = view.schema.type_of(field);
    let mut many = if field.is_list() { "a list of " } else { "" };
    if let Some(Wrapper::Page(items)) = view.facts.wrapper(ty) {
        (ty, many) = (view.schema.type_of(items), "a page of ");
        if let Some(Wrapper::Around(node)) = view.facts.wrapper(ty) {
            ty = view.schema.type_of(node);
        }
    }
    let null = if field.ty.nullable && many.is_empty() { " or null" } else { "" };
    format!("{sentence}. {verb} {many}`{}`{null}.", ty.name)
}

/// The main types that these fields return. An interface brings its types, if it has few.
pub(super) fn returned_types<'s>(view: &View<'s>, roots: &[&Selected<'s>]) -> Vec<String> {
    let main = roots.iter().flat_map(|root| view.facts.returned(root.field).1);
    let with_possible = main.flat_map(|ty| {
        let possible = ty.possible.iter().filter(|_| ty.possible.len() < MOST_RETURNS);
        std::iter::once(ty).chain(possible.map(|&id| &view.schema.types[id]))
    });
    let shown =
        with_possible.filter(|ty| ty.kind != Kind::Builtin && !view.mask.covers_type(ty.id));
    let mut names: Vec<_> = shown.map(|ty| ty.name.to_string()).take(MOST_RETURNS).collect();
    names.dedup();
    names
}

pub(super) fn returns_list<'s>(view: &View<'s>, field: &'s Field) -> bool {
    let is_page = |ty| matches!(view.facts.wrapper(ty), Some(Wrapper::Page(_)));
    // A result union holds its page beside its errors.
    let ty = view.schema.type_of(field);
    let members = ty.possible.iter().filter(|_| ty.kind == Kind::Union);
    field.is_list() || is_page(ty) || members.map(|&id| &view.schema.types[id]).any(is_page)
}

/// The keys that lead to the id of the record that a write returns.
pub(super) fn id_path<'s>(view: &View<'s>, selected: &Selected<'s>) -> Option<Vec<String>> {
    let below = selected.below.as_deref().filter(|_| !selected.field.is_list())?;
    let mut fields: Vec<_> = below.flat();
    let ids = fields.iter().filter(|(_, inner)| inner.below.is_none());
    let ids =
        ids.filter_map(|(_, inner)| Some((ID_FIELDS.position(inner.field.name.joined())?, inner)));
    let rest = match ids.min_by_key(|(position, _)| *position) {
        Some((_, id)) => vec![id.key().into()],
        None => {
            let wraps = |on| view.facts.is_payload(on) || view.facts.wrapper(on).is_some();
            fields.retain(|(on, _)| wraps(on));
            // Of `{ actor, issue }`, `closeIssue` is about the issue.
            let name = &selected.field.name;
            let shared = |inner: &Selected| {
                inner.field.name.words().iter().filter(|w| name.has_word(w)).count()
            };
            fields.sort_by_key(|(_, inner)| std::cmp::Reverse(shared(inner)));
            fields.iter().find_map(|(_, inner)| id_path(view, inner))?
        }
    };
    Some([vec![selected.key().into()], rest].concat())
}
