//! Which tools have which terms, and where.

mod builder;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use graphql_mcp_planner::{Inputs, ToolPlan};

use self::builder::Builder;
use super::profile::{Part, Prior, Profile};
use super::weights::{Axis, axis};

/// A word that comes with another in one name of this many is as unexpected as any.
const MOST_SURPRISING: f32 = 20.0;
const SHORTEST_ABBREVIATION: usize = 4;
const MOST_COMPLETIONS: usize = 4;

pub(super) type Term = usize;

axis! {
    /// Where a tool has a term, beside its name.
    Place {
        /// The first sentence of its description, or its title.
        Summary,
        Description,
        Returned,
        /// The name of an input that says which record is meant, such as `orderId`.
        Key,
        Required,
        /// An argument, or a member of one.
        Input,
        /// A deeper member.
        Nested,
        InputDescription,
        EnumValue,
        Field,
        NestedField,
    }
}

impl Place {
    const fn bit(self) -> u16 {
        1 << self as u16
    }
}

#[derive(Default)]
pub(crate) struct Index {
    terms: HashMap<String, Term>,
    /// The stems of the words in names, in order, to complete abbreviations.
    name_stems: BTreeSet<String>,
    /// Indexed by [`Term`].
    pub(super) postings: Vec<Vec<Posting>>,
    /// Indexed by [`Term`]: how many names have it.
    names_with: Vec<usize>,
    pub(super) tools: Vec<Profile>,
}

/// A tool that has a term.
pub(super) struct Posting {
    pub tool: usize,
    /// A bit for each [`Place`].
    places: u16,
    /// The words of the tool's name that the term is, if any.
    pub in_name: Range<u8>,
}

impl Posting {
    pub fn is_in(&self, place: Place) -> bool {
        self.places & place.bit() != 0
    }

    /// The position of each [`Place`] that has the term.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let without_lowest = |bits: &u16| Some(bits & bits.wrapping_sub(1));
        let rest = std::iter::successors(Some(self.places), without_lowest);
        rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }

    /// How much the tool counts among those that have the term, for its rarity.
    pub fn prominence(&self) -> f32 {
        const PROMINENT: u16 = Place::Summary.bit()
            | Place::Returned.bit()
            | Place::Key.bit()
            | Place::Required.bit()
            | Place::Input.bit();
        match self.places & PROMINENT {
            _ if !self.in_name.is_empty() => 1.0,
            0 => 0.15,
            _ => 0.5,
        }
    }
}

impl Index {
    pub fn new<'a>(tools: impl Iterator<Item = (&'a ToolPlan, &'a Inputs)>) -> Self {
        let mut builder = Builder::default();
        let names: Vec<_> = tools.map(|(tool, inputs)| builder.add(tool, inputs)).collect();
        let mut index = builder.index;
        index.compare_names(&names);
        index
    }

    /// Completes each profile with what only the other tools can tell.
    fn compare_names(&mut self, names: &[Vec<Term>]) {
        let mut together = HashMap::<_, f32>::new();
        let mut subjects = HashSet::new();
        for (name, tool) in names.iter().zip(&self.tools) {
            for (&one, word) in name.iter().zip(&tool.name) {
                name.iter().for_each(|&other| *together.entry((one, other)).or_default() += 1.0);
                if word.part == Part::Subject {
                    subjects.insert(one);
                }
            }
        }
        let mentions: Vec<f32> =
            self.postings.iter().map(|all| all.iter().map(Posting::prominence).sum()).collect();
        for (name, tool) in names.iter().zip(&mut self.tools) {
            let mut least_mentions = names.len() as f32;
            for (at, (&term, word)) in name.iter().zip(&mut tool.name).enumerate() {
                let surprise = |&other| match other == term {
                    true => 1.0,
                    false => {
                        let odds = (together[&(other, other)] + 1.0) / together[&(term, other)];
                        (odds.ln() / MOST_SURPRISING.ln()).clamp(0.0, 1.0)
                    }
                };
                word.surprise = name.iter().map(surprise).collect();
                word.part = match word.part {
                    Part::Verb | Part::PlainVerb | Part::Subject => word.part,
                    _ if name[..at].contains(&term) => Part::Filler,
                    Part::Modifier if subjects.contains(&term) => Part::Owner,
                    part => part,
                };
                if !matches!(word.part, Part::Filler | Part::PlainVerb | Part::Verb) {
                    least_mentions = least_mentions.min(mentions[term]);
                }
            }
            tool.priors[Prior::Mentions.position()] = least_mentions.ln_1p();
        }
    }

    pub(super) fn term(&self, stem: &str) -> Option<Term> {
        self.terms.get(stem).copied()
    }

    pub(super) fn is_in_a_name(&self, term: Term) -> bool {
        self.names_with[term] > 0
    }

    /// The words of names that open with `stem`.
    pub(super) fn completions(&self, stem: &str) -> impl Iterator<Item = Term> {
        let most = if stem.len() < SHORTEST_ABBREVIATION { 0 } else { MOST_COMPLETIONS };
        let later = self.name_stems.range(stem.to_owned()..).take(most);
        later.take_while(move |word| word.starts_with(stem)).map(|word| self.terms[word])
    }

    /// The inverse document frequency of something that `count` tools have, from 0 to about 1.
    pub(super) fn rarity(&self, count: f32) -> f32 {
        let tools = self.tools.len() as f32 + 2.0;
        (tools / (count + 1.0)).ln() / tools.ln()
    }
}
