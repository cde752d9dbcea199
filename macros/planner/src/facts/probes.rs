//! Filters that would let a caller spell out a secret, one comparison at a time.

use super::{Facts, names_secret};
use crate::Remark;
use crate::scalars::may_be_text;
use crate::schema::{Field, Schema, TypeDef};
use crate::words::*;

/// An optional input member or argument that tests a secret for more than equality.
pub(crate) struct Probe<'s> {
    pub input: &'s Field,
    /// The field that it is an argument of.
    parent: Option<&'s Field>,
    /// The secret in a result, where the filter is for a type that has it.
    pub secret: Option<&'s Field>,
}

impl Probe<'_> {
    pub fn remark(&self, schema: &Schema) -> Remark {
        Remark {
            subject: match self.parent {
                Some(field) => format!("{}.{}", schema.coordinate(field), self.input.name),
                None => schema.coordinate(self.input),
            },
            reason: "as a filter, it would let a caller spell out a secret".into(),
            overrule: self.secret.map(|field| format!("reveal({})", schema.coordinate(field))),
        }
    }
}

impl<'s> Facts<'s> {
    pub fn probes(&self) -> Vec<Probe<'s>> {
        let types = &self.schema.types;
        let compares = |operator: &Field| {
            may_be_text(self.schema.type_of(operator)) && is_comparison(operator.name.words())
        };
        let is_comparator = |ty: &TypeDef| ty.is_input_object() && ty.fields.iter().any(compares);
        let comparators: Vec<_> = types.iter().map(is_comparator).collect();

        let members = types.iter().filter(|ty| ty.is_input_object()).flat_map(|ty| &ty.fields);
        let fields = types.iter().flat_map(|ty| &ty.fields);
        let arguments =
            fields.flat_map(|field| field.arguments.iter().map(move |one| (one, Some(field))));
        let inputs = members.map(|member| (member, None)).chain(arguments);
        let probe = |(input, parent): (&'s Field, Option<&'s Field>)| {
            let column = self.compared_column(input, comparators[input.named])?;
            let filtered = match parent {
                Some(field) => self.returned(field).1,
                None => self.named_in(&types[input.owner]),
            };
            let mut fields = filtered.into_iter().flat_map(|ty| &ty.fields);
            let secret = fields.find(|field| field.name.joined() == column.joined());
            let is_secret = secret.map_or_else(|| names_secret(&column), |one| self.is_secret(one));
            is_secret.then_some(Probe { input, parent, secret })
        };
        inputs.filter(|(input, _)| !input.is_required()).filter_map(probe).collect()
    }

    /// `token` for `token: { _like }`, for `tokenStartsWith`, and for the `token` of a cursor.
    fn compared_column(&self, input: &Field, takes_comparator: bool) -> Option<Name> {
        if takes_comparator {
            return Some(input.name.clone());
        }
        let owner = &self.schema.types[input.owner];
        if !may_be_text(self.schema.type_of(input)) {
            return None;
        } else if owner.is_input_object() && owner.name.has_word("cursor") {
            return Some(input.name.clone());
        }
        let words = input.name.words();
        let length = (1..words.len()).find(|&at| is_comparison(&words[at..]))?;
        Some(Name::new(words[..length].join("_")))
    }

    /// `User` for `UserFilter` or `UsersWhereInput`. The longest name comes first.
    fn named_in(&self, filter: &TypeDef) -> Vec<&'s TypeDef> {
        let openings = (1..filter.name.len()).rev().map(|end| &filter.name[..end]);
        openings.filter_map(|name| self.schema.get(name)).filter(|ty| ty.is_composite()).collect()
    }
}

/// `_like` and `notStartsWith` are, but `startsAt` is not.
fn is_comparison(words: &[String]) -> bool {
    let is_part = |word: &String| COMPARISONS.has(word) || COMPARISON_FILLERS.has(word);
    words.iter().any(|word| COMPARISONS.has(word))
        && words.iter().all(|word| word.is_empty() || is_part(word))
}
