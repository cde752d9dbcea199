//! The things that a request speaks of, and the terms that may stand for them.

use super::cues::cues;
use super::grammar::*;
use super::index::{Index, Term};
use super::sentence::{Determiner, Mood, Role, Sentence, Word};
use super::text::{is_plural, join, opposite, stem};
use super::thesaurus;
use super::weights::axis;

/// The most words in a phrase of the thesaurus.
const LONGEST_PHRASE: usize = 4;

axis! {
    /// How a word of a request leads to a term.
    Link {
        Same,
        Synonym,
        Related,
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
        /// From "unpin" to `pin`, and from "rescan" to `scan`.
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
    pub is_capitalized: bool,
    pub rarity: f32,
    /// Its rarity among names alone.
    pub name_rarity: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub term: Term,
    pub link: Link,
    /// Whether the tools' names have the word itself.
    pub is_shadowed: bool,
    /// Whether it comes from one word of a phrase that means something else as a whole.
    pub is_half: bool,
}

impl Request {
    pub fn read(query: &str, index: &Index) -> Self {
        let sentence = Sentence::parse(query);
        let words = &sentence.words;
        let undoes = sentence.mentions(&NEGATIONS)
            || sentence.clauses.iter().any(|clause| DELETING_VERBS.has(&clause.verb));
        let mut concepts: Vec<_> =
            words.iter().map(|word| Concept::of(word, undoes, index)).collect();
        add_phrasal_verbs(&sentence, &mut concepts, index);
        add_phrases(words, &mut concepts, index);
        if sentence.mentions(&FIRST_PERSON) {
            concepts.push(Concept::implied("myself", Role::Speaker, index));
        }
        let places = sentence.clauses.iter().any(|clause| {
            let words = &words[clause.words.clone()];
            clause.mood == Mood::Command
                && PLACING_VERBS.has(&words[0].text)
                && words.iter().any(|word| word.role == Some(Role::Target))
        });
        if places {
            concepts.push(Concept::implied("contents", Role::Contents, index));
        }
        let is_noun = |role| {
            matches!(role, Role::Object | Role::ObjectModifier | Role::Quoted | Role::Adjunct)
        };
        let is_unknown = |(word, concept): (&Word, &Concept)| {
            word.role.is_some_and(is_noun) && !word.is_number() && concept.leads.is_empty()
        };
        if words.iter().zip(&concepts).any(is_unknown) {
            let mut search = Concept::new(Role::Unknown);
            search
                .lead(["search", "filter"].iter().filter_map(|word| index.term(word)), Link::Same);
            concepts.push(search);
        }
        concepts.retain(|concept| !concept.leads.is_empty());
        concepts.iter_mut().for_each(|concept| concept.count(index));
        let joined = words.iter().map(|word| word.text.as_str()).collect();
        Self { concepts, cues: cues(&sentence), joined }
    }
}

/// Finds "turn off" in "turn the alarm off".
fn add_phrasal_verbs(sentence: &Sentence, concepts: &mut [Concept], index: &Index) {
    let words = &sentence.words;
    for clause in &sentence.clauses {
        for particle in clause.words.clone().filter(|&at| PARTICLES.has(&words[at].text)) {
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
fn add_phrases(words: &[Word], concepts: &mut Vec<Concept>, index: &Index) {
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
            let is_idiom = thesaurus::as_noun(&term).iter().any(|(_, link)| *link == Link::Synonym);
            for &at in telling.iter().chain(telling.is_empty().then_some(&start)) {
                if is_idiom {
                    concepts[at].halve();
                }
                concepts[at].leads.extend(&whole.leads);
            }
            if telling.len() > 1 {
                let mut together = Concept::new(Role::Pair);
                together.lead(index.term(&term), Link::Same);
                concepts.push(together);
            }
        }
    }
}

impl Concept {
    fn new(role: Role) -> Self {
        Self {
            leads: Vec::new(),
            role,
            determiner: Determiner::None,
            is_plural: false,
            is_capitalized: false,
            rarity: 0.0,
            name_rarity: 0.0,
        }
    }

    fn of(word: &Word, undoes: bool, index: &Index) -> Self {
        let mut concept = Self {
            determiner: word.determiner,
            is_plural: is_plural(&word.text),
            is_capitalized: word.is_capitalized,
            ..Self::new(word.role.unwrap_or(Role::Hint))
        };
        let term = word.stem.as_str();
        if word.role.is_none() {
            let hints = thesaurus::as_noun(term).iter().filter(|(_, link)| *link == Link::Related);
            concept.lead(hints.filter_map(|(to, _)| index.term(to)), Link::Related);
            return concept;
        }
        concept.add(term, index);
        if undoes {
            let verbs = thesaurus::as_verb(term).iter().filter(|(_, link)| *link != Link::Backward);
            let verbs = verbs.map(|(verb, _)| verb.as_str()).chain([term]);
            let opposites: Vec<_> = verbs.filter_map(|verb| index.term(&opposite(verb))).collect();
            let is_the_undoing = DELETING_VERBS.has(&word.text) || NEGATIONS.has(&word.text);
            if !opposites.is_empty() && !is_the_undoing {
                concept.halve();
                concept.lead(opposites, Link::Opposite);
            }
        }
        if !index.term(term).is_some_and(|own| index.is_in_a_name(own)) {
            let root = ["un", "re"].iter().find_map(|prefix| term.strip_prefix(prefix));
            concept.lead(
                root.filter(|root| root.len() > 2).and_then(|root| index.term(root)),
                Link::Root,
            );
            concept.lead(index.completions(term), Link::Abbreviation);
        }
        concept
    }

    /// Something that the request's grammar implies.
    fn implied(word: &str, role: Role, index: &Index) -> Self {
        let mut concept = Self::new(role);
        let leads = thesaurus::as_noun(&stem(word)).iter();
        concept.lead(leads.filter_map(|(to, _)| index.term(to)), Link::Synonym);
        concept
    }

    pub fn is_verb(&self) -> bool {
        matches!(self.role, Role::Verb | Role::EverydayVerb | Role::PlainVerb)
    }

    fn lead(&mut self, terms: impl IntoIterator<Item = Term>, link: Link) {
        let lead = |term| Lead { term, link, is_shadowed: false, is_half: false };
        self.leads.extend(terms.into_iter().map(lead));
    }

    fn halve(&mut self) {
        self.leads.iter_mut().for_each(|lead| lead.is_half = true);
    }

    /// Adds a term and what it may stand for.
    fn add(&mut self, term: &str, index: &Index) {
        let own = index.term(term);
        self.lead(own, Link::Same);
        let is_shadowed = own.is_some_and(|own| index.is_in_a_name(own));
        let is_verb = self.is_verb() || self.role == Role::Predicate;
        let nouns = thesaurus::as_noun(term).iter().map(|(to, link)| match link {
            Link::Synonym if is_verb => (to, Link::VerbAsNoun),
            _ => (to, *link),
        });
        let verbs = thesaurus::as_verb(term).iter().filter_map(|(to, link)| match link {
            Link::Backward => is_verb.then_some((to, Link::VerbBackward)),
            _ => Some((to, if is_verb { Link::VerbSynonym } else { Link::VerbElsewhere })),
        });
        for (to, link) in nouns.chain(verbs) {
            self.leads.extend(index.term(to).map(|term| Lead {
                term,
                link,
                is_shadowed,
                is_half: false,
            }));
        }
    }

    /// Works out how rare it is, from all the terms that stand for it.
    fn count(&mut self, index: &Index) {
        let mut shares = vec![[0.0_f32; 2]; index.tools.len()];
        for lead in &self.leads {
            let sureness = match lead.link {
                Link::Same => 1.0,
                Link::Synonym | Link::VerbSynonym | Link::Opposite => 0.7,
                _ => 0.4,
            };
            for posting in &index.postings[lead.term] {
                let [anywhere, in_name] = &mut shares[posting.tool];
                *anywhere = anywhere.max(sureness * posting.prominence());
                *in_name = in_name.max(if posting.in_name.is_empty() { 0.0 } else { sureness });
            }
        }
        let rarity = |at: usize| index.rarity(shares.iter().map(|share| share[at]).sum());
        (self.rarity, self.name_rarity) = (rarity(0), rarity(1));
    }
}
