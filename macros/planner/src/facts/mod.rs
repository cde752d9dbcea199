//! What part each type plays: payload, namespace, page or plain record.
//!
//! Nothing here depends on options or on `visible`, so hiding a field never turns a namespace into
//! something that is safe to select.

mod bars;
mod namespaces;
mod probes;

use std::cell::OnceCell;

pub(crate) use bars::{Bar, names_secret};
use namespaces::Namespace;

use crate::RootKind;
use crate::schema::{Field, Kind, Schema, TypeDef, TypeId};
use crate::verbs;
use crate::words::*;

/// A type that only carries the real result, and so costs no level of a selection.
#[derive(Clone, Copy)]
pub(crate) enum Wrapper<'s> {
    /// A connection or another page, with its list.
    Page(&'s Field),
    /// An edge or an envelope, with its content.
    Around(&'s Field),
    /// `aggregate` beside `nodes`, with the former.
    Aggregate(&'s Field),
}

pub(crate) struct Facts<'s> {
    pub schema: &'s Schema,
    readable: Vec<bool>,
    namespaces: Vec<Namespace>,
    /// How many fields return each type.
    pub prominence: Vec<usize>,
    wrappers: Vec<OnceCell<Option<Wrapper<'s>>>>,
    bars: Vec<OnceCell<Option<Bar>>>,
    toolboxes: Vec<OnceCell<bool>>,
}

impl<'s> Facts<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        let count = schema.types.len();
        let mut facts = Self {
            schema,
            readable: readable(schema),
            namespaces: vec![Namespace::No; count],
            prominence: vec![0; count],
            wrappers: vec![OnceCell::new(); count],
            bars: vec![OnceCell::new(); schema.field_count],
            toolboxes: vec![OnceCell::new(); count],
        };
        let objects = schema.types.iter().filter(|ty| ty.kind == Kind::Object);
        for field in objects.flat_map(|ty| &ty.fields) {
            facts.prominence[field.named] += 1;
        }
        facts.find_namespaces();
        facts
    }

    /// Whether only writes return this object type.
    pub fn is_payload(&self, ty: &TypeDef) -> bool {
        ty.kind == Kind::Object && !self.readable[ty.id] && !self.schema.is_root(ty.id)
    }

    pub fn wrapper(&self, ty: &'s TypeDef) -> Option<Wrapper<'s>> {
        *self.wrappers[ty.id].get_or_init(|| self.find_wrapper(ty))
    }

    fn find_wrapper(&self, ty: &'s TypeDef) -> Option<Wrapper<'s>> {
        let has = |name| ty.field(name).is_some();
        if !ty.is_composite() || (id_field(ty).is_some() && !has("pageInfo") && !has("node")) {
            return None;
        }
        if let Some(aggregate) = ty.field("aggregate").filter(|_| has("nodes") && !has("pageInfo"))
        {
            return Some(Wrapper::Aggregate(aggregate));
        }
        let objects = || {
            let all = ty.fields.iter().filter(|field| self.bar(field).is_none());
            all.filter(|field| self.schema.type_of(field).is_composite())
        };
        let lists: Vec<_> = objects().filter(|f| f.is_list() && !is_errors(f)).collect();
        let by_name =
            lists.iter().filter_map(|f| Some((PAGE_ITEMS.position(f.name.joined())?, *f)));
        let items = by_name.min_by_key(|(position, _)| *position).map(|(_, field)| field);
        let marked = ty.fields.iter().any(|field| !field.is_list() && field.name.is(&PAGE_MARKERS));
        let is_page = marked || has("edges") || (items.is_some() && ty.name.mentions(&PAGE_TYPES));
        let is_only_list = lists.len() == 1 && !ty.fields.iter().any(Field::needs_arguments);
        if let Some(items) = items.or(lists.first().copied().filter(|_| is_only_list))
            && is_page
        {
            return Some(Wrapper::Page(items));
        }
        let is_edge = has("cursor") || ty.name.last() == "edge";
        let content = match (ty.field("node"), ty.field("data")) {
            (Some(node), _) if is_edge => node,
            (_, Some(data)) if ty.fields.len() == 1 => data,
            _ => return None,
        };
        self.schema.type_of(content).is_composite().then_some(Wrapper::Around(content))
    }

    /// The types that a field returns: all of them, and those that are left without the wrappers.
    pub fn returned(&self, field: &'s Field) -> (Vec<&'s TypeDef>, Vec<&'s TypeDef>) {
        let (mut all, mut main) = (vec![self.schema.type_of(field)], Vec::new());
        let mut next = 0;
        while let Some(ty) = all.get(next).copied() {
            next += 1;
            let inner: Vec<TypeId> = match self.wrapper(ty) {
                Some(Wrapper::Page(field) | Wrapper::Around(field)) => vec![field.named],
                Some(Wrapper::Aggregate(_)) => ty.field("nodes").iter().map(|f| f.named).collect(),
                None if ty.kind == Kind::Union => ty.possible.clone(),
                None if self.is_payload(ty) && id_field(ty).is_none() => {
                    let fields =
                        ty.fields.iter().filter(|f| self.bar(f).is_none() && !is_errors(f));
                    let types = fields.map(|field| self.schema.type_of(field));
                    types.filter(|ty| ty.is_composite()).map(|ty| ty.id).collect()
                }
                None => Vec::new(),
            };
            if inner.is_empty() {
                main.push(ty);
            }
            for id in inner {
                if all.iter().all(|ty| ty.id != id) {
                    all.push(&self.schema.types[id]);
                }
            }
        }
        (all, main)
    }
}

pub(crate) fn id_field(ty: &TypeDef) -> Option<&Field> {
    ty.fields.iter().find(|field| field.name.is(&ID_FIELDS))
}

pub(crate) fn is_errors(field: &Field) -> bool {
    ERROR_FIELDS.has(field.name.last())
}

/// For each type, whether a read can return it.
fn readable(schema: &Schema) -> Vec<bool> {
    let roots = [RootKind::Query, RootKind::Subscription].map(|kind| schema.root(kind));
    let fields = roots.iter().flatten().flat_map(|root| &root.fields);
    let mut pending: Vec<_> = fields.filter(|f| !verbs::acts(schema, f)).map(|f| f.named).collect();
    let mut readable = vec![false; schema.types.len()];
    while let Some(id) = pending.pop() {
        let ty = &schema.types[id];
        if !std::mem::replace(&mut readable[id], true) && ty.is_composite() && !schema.is_root(id) {
            pending.extend(ty.fields.iter().map(|field| field.named));
            pending.extend(&ty.possible);
        }
    }
    readable
}
