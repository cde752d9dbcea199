//! The things that a request speaks of, and the terms that may stand for them.

use std::collections::HashSet;

use super::grammar::*;
use super::index::{Index, Term};
use super::sentence::{Determiner, Mood, Role, Sentence, Word};
use super::text::{self, is_plural, join, opposite, stem};
use super::thesaurus::{self, Entry};
use super::weights::{Axis, axis};

/// A request is read only this far, which bounds the time of a search.
const MOST_CHARS: usize = 600;
/// The most words in a phrase of the thesaurus.
const LONGEST_PHRASE: usize = 4;

axis! {
    /// How a word of a request leads to a term.
    Link {
        Same,
        Synonym,
        Related,
        /// Between two words that the same word hints at.
        Sibling,
        /// From the word that APIs use to one that people use.
        Backward,
        /// From the verb of a command.
        VerbSynonym,
        VerbBackward,
        /// From a verb that is not that of a command.
        VerbElsewhere,
        /// From the verb of a command, taken as a noun.
        VerbAsNoun,
        /// From "stop following" to `unfollow`.
        Opposite,
        /// From "unpin" to `pin`, from "rescan" to `scan`, and from "follower" to `follow`.
        Root,
        Abbreviation,
    }
}

pub(crate) struct Request {
    pub(super) concepts: Vec<Concept>,
    pub cues: Vec<String>,
    /// All its words run together, to compare with a name.
    pub(super) joined: String,
}

/// One thing that a request speaks of.
pub(super) struct Concept {
    pub leads: Vec<Lead>,
    pub role: Role,
    pub determiner: Determiner,
    pub is_plural: bool,
    pub rarity: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub term: Term,
    pub link: Link,
    /// Whether the tools' names have the word itself.
    pub is_shadowed: bool,
    /// Whether it comes from one word of a phrase that means something else as a whole.
    pub is_half: bool,
    /// That of its entry in the thesaurus.
    pub label: Option<&'static str>,
}

impl Request {
    pub fn read(query: &str, index: &Index) -> Self {
        let query: String = query.chars().take(MOST_CHARS).collect();
        let sentence = Sentence::parse(&query);
        let undoes = sentence.has_negation
            || sentence.clauses.iter().any(|clause| DELETING_VERBS.has(&clause.verb));
        let words = sentence.words.iter();
        let mut concepts: Vec<_> = words.map(|word| Concept::of(word, undoes, index)).collect();
        add_phrasal_verbs(&sentence, &mut concepts, index);
        add_phrases(&sentence.words, &mut concepts, index);
        add_implied(&sentence, &mut concepts, index);
        // To say a thing again adds nothing.
        let mut seen = HashSet::new();
        concepts.retain(|concept| {
            let terms: Vec<_> = concept.leads.iter().map(|lead| lead.term).collect();
            !terms.is_empty() && seen.insert((concept.role.position(), terms))
        });
        concepts.iter_mut().for_each(|concept| concept.count(index));
        Self { concepts, cues: sentence.cues(), joined: text::words(&query).concat() }
    }

    /// The labels of the entries of the thesaurus that it uses.
    #[allow(dead_code, reason = "the fitter reads them")]
    pub fn links(&self) -> impl Iterator<Item = &'static str> {
        self.concepts.iter().flat_map(|concept| &concept.leads).filter_map(|lead| lead.label)
    }
}

/// Finds "turn off" in "turn the alarm off".
fn add_phrasal_verbs(sentence: &Sentence, concepts: &mut [Concept], index: &Index) {
    let words = &sentence.words;
    for clause in &sentence.clauses {
        for particle in clause.words.clone().filter(|&at| words[at].is_in(&PARTICLES)) {
            let mut verbs = (clause.words.start..particle)
                .rev()
                .map(|at| (at, join(&words[at].stem, &words[particle].stem)));
            if let Some((at, term)) = verbs.find(|(_, term)| !thesaurus::as_verb(term).is_empty()) {
                concepts[at].halve();
                concepts[at].add(&term, index);
                concepts[particle].leads.clear();
            }
        }
    }
}

/// Words side by side may be one term, which then stands for each of them.
fn add_phrases(words: &[Word], concepts: &mut [Concept], index: &Index) {
    for (start, first) in words.iter().enumerate() {
        let mut term = first.stem.clone();
        for end in (start + 1..words.len()).take(LONGEST_PHRASE - 1) {
            term = join(&term, &words[end].stem);
            let telling: Vec<_> = (start..=end).filter(|&at| words[at].role.is_some()).collect();
            let mut whole = Concept::new(concepts[*telling.first().unwrap_or(&start)].role);
            whole.add(&term, index);
            if whole.leads.is_empty() {
                continue;
            }
            let is_idiom =
                thesaurus::as_noun(&term).iter().any(|entry| entry.link == Link::Synonym);
            for &at in telling.iter().chain(telling.is_empty().then_some(&start)) {
                if is_idiom {
                    concepts[at].halve();
                }
                concepts[at].leads.extend(&whole.leads);
            }
        }
    }
}

/// Adds what the grammar implies, with no word of its own.
fn add_implied(sentence: &Sentence, concepts: &mut Vec<Concept>, index: &Index) {
    let places = sentence.clauses.iter().any(|clause| {
        let words = &sentence.words[clause.words.clone()];
        clause.mood == Mood::Command
            && words[0].is_in(&PLACING_VERBS)
            && words.iter().any(|word| word.role == Some(Role::Target))
    });
    let implied = [
        (sentence.mentions_speaker, Role::Speaker, "myself"),
        (places, Role::Contents, "contents"),
    ];
    for (_, role, word) in implied.into_iter().filter(|(holds, ..)| *holds) {
        let mut concept = Concept::new(role);
        concept.add(&stem(word), index);
        concepts.push(concept);
    }
}

impl Concept {
    fn new(role: Role) -> Self {
        Self {
            leads: Vec::new(),
            role,
            determiner: Determiner::None,
            is_plural: false,
            rarity: 0.0,
        }
    }

    fn of(word: &Word, undoes: bool, index: &Index) -> Self {
        let mut concept = Self {
            determiner: word.determiner,
            is_plural: is_plural(&word.text),
            ..Self::new(word.role.unwrap_or(Role::Hint))
        };
        if word.role.is_none() {
            let hints = thesaurus::as_noun(&word.stem).iter();
            for entry in hints.filter(|entry| entry.link == Link::Related) {
                concept.follow(entry, entry.link, false, index);
            }
            return concept;
        }
        concept.add(&word.stem, index);
        if undoes && !word.is_in(&DELETING_VERBS) && !word.is_in(&NEGATIONS) {
            concept.add_opposites(&word.stem, index);
        }
        if !index.term(&word.stem).is_some_and(|own| index.is_in_a_name(own)) {
            concept.add_root(&word.text, index);
            concept.lead(index.completions(&word.stem), Link::Abbreviation);
        }
        concept
    }

    pub fn is_verb(&self) -> bool {
        matches!(self.role, Role::Verb | Role::EverydayVerb | Role::PlainVerb | Role::Predicate)
    }

    /// Adds a term and what it may stand for.
    fn add(&mut self, term: &str, index: &Index) {
        let own = index.term(term);
        self.lead(own, Link::Same);
        let is_shadowed = own.is_some_and(|own| index.is_in_a_name(own));
        for entry in thesaurus::as_noun(term) {
            let is_verb = self.is_verb() && entry.link == Link::Synonym;
            self.follow(
                entry,
                if is_verb { Link::VerbAsNoun } else { entry.link },
                is_shadowed,
                index,
            );
        }
        for entry in thesaurus::as_verb(term) {
            let link = match (entry.link, self.is_verb()) {
                (Link::Backward, true) => Link::VerbBackward,
                (Link::Backward, false) => continue,
                (_, true) => Link::VerbSynonym,
                (_, false) => Link::VerbElsewhere,
            };
            self.follow(entry, link, is_shadowed, index);
        }
    }

    fn add_opposites(&mut self, term: &str, index: &Index) {
        let verbs = forward(thesaurus::as_verb(term)).chain([term]);
        let opposites: Vec<_> = verbs.filter_map(|verb| index.term(&opposite(verb))).collect();
        if !opposites.is_empty() {
            self.halve();
            self.lead(opposites, Link::Opposite);
        }
    }

    fn add_root(&mut self, word: &str, index: &Index) {
        let doer = || word.strip_suffix('s').unwrap_or(word).strip_suffix("er");
        let root = ["un", "re"].iter().find_map(|prefix| word.strip_prefix(prefix)).or_else(doer);
        if let Some(root) = root.filter(|root| root.len() > 2).map(stem) {
            let terms = forward(thesaurus::as_verb(&root)).chain([root.as_str()]);
            self.lead(terms.filter_map(|term| index.term(term)), Link::Root);
        }
    }

    fn lead(&mut self, terms: impl IntoIterator<Item = Term>, link: Link) {
        let lead = |term| Lead { term, link, is_shadowed: false, is_half: false, label: None };
        self.leads.extend(terms.into_iter().map(lead));
    }

    fn follow(&mut self, entry: &'static Entry, link: Link, is_shadowed: bool, index: &Index) {
        let label = Some(entry.label.as_str());
        let lead = |term| Lead { term, link, is_shadowed, is_half: false, label };
        self.leads.extend(index.term(&entry.to).map(lead));
    }

    fn halve(&mut self) {
        self.leads.iter_mut().for_each(|lead| lead.is_half = true);
    }

    /// Works out how rare it is, from all the terms that stand for it.
    fn count(&mut self, index: &Index) {
        let mut shares = vec![0.0_f32; index.tools.len()];
        for lead in &self.leads {
            let sureness = match lead.link {
                Link::Same => 1.0,
                Link::Synonym | Link::VerbSynonym | Link::Opposite => 0.7,
                _ => 0.4,
            };
            for posting in &index.postings[lead.term] {
                shares[posting.tool] = shares[posting.tool].max(sureness * posting.prominence());
            }
        }
        self.rarity = index.rarity(shares.iter().sum());
    }
}

fn forward(entries: &[Entry]) -> impl Iterator<Item = &str> {
    entries.iter().filter(|entry| entry.link != Link::Backward).map(|entry| entry.to.as_str())
}
