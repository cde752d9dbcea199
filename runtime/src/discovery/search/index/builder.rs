//! Reads the terms of each tool from its plan.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use graphql_mcp_planner::{Inputs, Member, Shape, ToolPlan};

use super::super::grammar::*;
use super::super::profile::{Prior, Profile};
use super::super::text::{join, stem, words};
use super::super::weights::Axis;
use super::{Index, Place, Posting, Term};

/// How many input objects deep the members are read.
const INPUT_DEPTH: usize = 2;

#[derive(Default)]
pub(super) struct Builder<'a> {
    pub index: Index,
    /// Tools share most of their words and texts, and stemming is the slow part.
    known_words: HashMap<String, (Term, Rc<str>)>,
    known_texts: HashMap<&'a str, Rc<[Term]>>,
}

impl<'a> Builder<'a> {
    /// Returns the terms of the name.
    pub fn add(&mut self, tool: &'a ToolPlan, inputs: &'a Inputs) -> Vec<Term> {
        let mut name = words(&tool.name);
        let profile = Profile::new(tool, &name);
        let is_cut = name.len() > profile.name.len();
        name.truncate(profile.name.len());
        self.index.tools.push(profile);

        let mut terms = Vec::new();
        for (word, at) in name.iter().zip(0..) {
            let (term, stem) = self.word(word);
            self.note_in_name(term, at..at + 1);
            self.index.name_stems.insert(stem.to_string());
            terms.push(term);
        }
        for (pair, at) in name.windows(2).zip(0..) {
            let term = self.pair(pair);
            self.note_in_name(term, at..at + 2);
        }

        let line = tool.description.lines().next().unwrap_or_default();
        let (summary, _) = line.split_once(". ").unwrap_or((line, ""));
        self.note_phrase(summary, Place::Summary);
        self.note_prose(&tool.description[summary.len()..], Place::Description);
        if is_cut {
            self.note_prose(&tool.name, Place::Description);
        }
        for title in tool.title.iter().chain(tool.path.iter().filter(|key| **key != tool.name)) {
            self.note_phrase(title, Place::Summary);
        }
        for returned in &tool.returns {
            self.note_phrase(returned, Place::Returned);
        }
        let priors = [
            (Prior::Inputs, self.note_inputs(tool, inputs).ln_1p()),
            (Prior::Fields, self.note_selection(tool).ln_1p()),
            (
                Prior::Discouraged,
                words(summary).first().is_some_and(|word| DISCOURAGEMENTS.has(word)).into(),
            ),
        ];
        let profile = self.index.tools.last_mut().expect("it was just pushed");
        priors.into_iter().for_each(|(prior, amount)| profile.priors[prior.position()] = amount);
        terms
    }

    /// Returns how many inputs it offers near the top.
    fn note_inputs(&mut self, tool: &'a ToolPlan, inputs: &'a Inputs) -> f32 {
        let mut members: Vec<(&Member, bool)> =
            tool.arguments.iter().map(|one| (one, true)).collect();
        let mut seen = HashSet::new();
        let mut offered = 0.0;
        for depth in 0..=INPUT_DEPTH {
            for (member, is_needed) in std::mem::take(&mut members) {
                let is_required = is_needed && member.is_required();
                let shape = member.ty.shape.innermost();
                // The members of `input` or `filter` are as good as arguments.
                let place = match depth {
                    INPUT_DEPTH => Place::Nested,
                    _ if is_required && is_key(member) => Place::Key,
                    _ if is_required => Place::Required,
                    _ => Place::Input,
                };
                self.note_phrase(&member.name, place);
                if place != Place::Nested {
                    offered += 1.0;
                    self.note_prose(
                        member.description.as_deref().unwrap_or_default(),
                        Place::InputDescription,
                    );
                }
                match *shape {
                    Shape::Enum(at) => {
                        for value in &inputs.enums[at].values {
                            self.note_phrase(&value.name, Place::EnumValue);
                        }
                    }
                    Shape::Object(at) if depth < INPUT_DEPTH && seen.insert(at) => {
                        let inner = inputs.objects[at].members.iter();
                        let inner = inner.filter(|member| tool.offers(Some(at), member));
                        members.extend(inner.map(|member| (member, is_required)));
                    }
                    _ => {}
                }
            }
        }
        offered
    }

    /// Returns how many fields the tool's records have, not counting the wrappers of a page.
    fn note_selection(&mut self, tool: &'a ToolPlan) -> f32 {
        let (mut places, mut last, mut fields) = (vec![Place::Field], "", 0.0);
        for token in tool.operation.split_ascii_whitespace() {
            let place = places[places.len() - 1];
            match token {
                "{" if places.len() <= tool.path.len() + 1 || WRAPPERS.has(last) => {
                    places.push(place)
                }
                "{" => places.push(Place::NestedField),
                "}" if places.len() > 1 => drop(places.pop()),
                _ if token.chars().all(|c| c.is_alphanumeric() || c == '_') => {
                    self.note_phrase(token, place);
                    fields += f32::from(place == Place::Field);
                }
                // A field with arguments.
                _ if places.len() > 2 => {
                    if let Some((field, _)) = token.split_once('(') {
                        self.note_phrase(field, place);
                    }
                }
                _ => {}
            }
            last = token;
        }
        fields
    }

    fn note_in_name(&mut self, term: Term, in_name: Range<u8>) {
        let tool = self.index.tools.len() - 1;
        let postings = &mut self.index.postings[term];
        if postings.last().is_none_or(|last| last.tool != tool) {
            postings.push(Posting { tool, places: 0, in_name });
            self.index.names_with[term] += 1;
        }
    }

    /// Notes the words of a short text, and its pairs of words.
    fn note_phrase(&mut self, text: &'a str, place: Place) {
        self.note(text, place, true);
    }

    fn note_prose(&mut self, text: &'a str, place: Place) {
        self.note(text, place, false);
    }

    fn note(&mut self, text: &'a str, place: Place, with_pairs: bool) {
        let terms = self.known_texts.get(text).cloned().unwrap_or_else(|| {
            let words = words(text);
            let telling = words.iter().filter(|word| !FILLERS.has(word));
            let mut terms: Vec<_> = telling.map(|word| self.word(word).0).collect();
            if with_pairs {
                let pairs = words.windows(2).filter(|pair| !FILLERS.has(&pair[0]));
                terms.extend(pairs.map(|pair| self.pair(pair)));
            }
            self.known_texts.entry(text).or_insert(terms.into()).clone()
        });
        let (tool, places) = (self.index.tools.len() - 1, place.bit());
        for &term in &*terms {
            match self.index.postings[term].last_mut().filter(|last| last.tool == tool) {
                Some(last) => last.places |= places,
                None => self.index.postings[term].push(Posting { tool, places, in_name: 0..0 }),
            }
        }
    }

    fn word(&mut self, word: &str) -> (Term, Rc<str>) {
        self.known_words.get(word).cloned().unwrap_or_else(|| {
            let stem = stem(word);
            let known = (self.intern(stem.clone()), stem.into());
            self.known_words.entry(word.into()).or_insert(known).clone()
        })
    }

    fn pair(&mut self, pair: &[String]) -> Term {
        let joined = join(&self.word(&pair[0]).1, &self.word(&pair[1]).1);
        self.intern(joined)
    }

    fn intern(&mut self, stem: String) -> Term {
        let Index { terms, postings, names_with, .. } = &mut self.index;
        *terms.entry(stem).or_insert_with(|| {
            postings.push(Vec::new());
            names_with.push(0);
            postings.len() - 1
        })
    }
}

fn is_key(member: &Member) -> bool {
    matches!(member.ty.shape.innermost(), Shape::Id)
        || ["Id", "Ids", "_id", "_ids"].iter().any(|end| member.name.ends_with(end))
}
