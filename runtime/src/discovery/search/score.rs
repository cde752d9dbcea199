//! Weighs what each tool has in common with a request.

use std::ops::Range;

use super::index::{Index, Place, Posting, Term};
use super::profile::{MOST_NAME_WORDS, Part, Profile, Side};
use super::request::{Concept, Lead, Request};
use super::sentence::Role;
use super::weights::*;

/// How surely a word of a read's returned type is its subject.
const RETURNED_SUBJECT: f32 = 0.6;

/// To have a word of the request is never held against a tool.
const LEAST_PLACE: f32 = 0.01;

/// What a tool has of one concept.
#[derive(Clone)]
struct Evidence<N> {
    /// The strengths of its two best terms.
    best: N,
    second: N,
    /// The best term, and the words of the tool's name that it is, if any.
    term: Term,
    in_name: Range<u8>,
}

/// How one tool matches a request.
#[derive(Clone)]
struct Match<'r, N> {
    /// What the request's words have earned it. `None` if it has none of them.
    words: Option<N>,
    /// For each word of its name, how surely the request has it, and the most that it has earned.
    covered: [N; MOST_NAME_WORDS],
    earned: [N; MOST_NAME_WORDS],
    /// What stands most surely for its subject.
    subject: Option<(&'r Concept, N)>,
    /// The best evidence for the request's object, and for what that belongs to.
    object: N,
    owner: N,
}

impl Index {
    /// The position and score of each wanted tool that has any of the request's terms.
    pub fn scores<N: Number>(
        &self,
        request: &Request,
        weights: &Weights<N>,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<(usize, N)> {
        let mut matches = vec![Match::new(); self.tools.len()];
        let mut evidence = vec![None; self.tools.len()];
        for concept in &request.concepts {
            let scale = Scale::new(concept, weights);
            for lead in &concept.leads {
                let [in_name, elsewhere, covering] = sureness(lead, weights);
                for posting in self.postings[lead.term].iter().filter(|one| is_wanted(one.tool)) {
                    let tool = &self.tools[posting.tool];
                    let sureness = if posting.in_name.is_empty() { elsewhere } else { in_name };
                    let strength = sureness * scale.prominence(posting, tool);
                    Evidence::add(&mut evidence[posting.tool], lead.term, strength, posting);
                    matches[posting.tool].cover(concept, tool, posting, covering);
                }
            }
            for (found, evidence) in matches.iter_mut().zip(&mut evidence) {
                if let Some(evidence) = evidence.take() {
                    found.add(concept, scale.worth, evidence, weights);
                }
            }
        }

        // How well each trait suits the request's grammar.
        let mut cued = [N::from(0.0); Trait::ALL.len()];
        for row in request.cues.iter().filter_map(|cue| weights.cue(cue)) {
            cued.iter_mut().zip(row).for_each(|(sum, cell)| *sum = *sum + *cell);
        }
        let score = |(position, (found, tool)): (usize, (&Match<N>, &Profile))| {
            Some((position, found.words? + tool.fit(&cued) + found.fit(tool, weights)))
        };
        matches.iter().zip(&self.tools).enumerate().filter_map(score).collect()
    }
}

/// How surely the word stands for the term, for each [`Use`].
fn sureness<N: Number>(lead: &Lead, weights: &Weights<N>) -> [N; 3] {
    let mut share = lead.label.and_then(|label| weights.link(label)).unwrap_or(1.0.into());
    if lead.is_shadowed {
        share = share * weights.factor(Factor::Shadowed);
    }
    if lead.is_half {
        share = share * weights.factor(Factor::HalfOfPhrase);
    }
    Use::ALL.map(|to| weights.get(LINK, lead.link, to) * share)
}

/// What one concept earns a tool, by where the tool has it.
struct Scale<'w, N> {
    worth: N,
    places: [[N; Place::ALL.len()]; Side::ALL.len()],
    weights: &'w Weights<'w, N>,
}

impl<'w, N: Number> Scale<'w, N> {
    fn new(concept: &Concept, weights: &'w Weights<N>) -> Self {
        let worth = |column| weights.get(WORTH, concept.role, column);
        let place = |side, place| {
            let sum =
                weights.get(PLACE, place, side) + weights.get(ROLE_PLACE, concept.role, place);
            sum.max(LEAST_PLACE.into())
        };
        Self {
            worth: worth(Worth::Flat) + worth(Worth::PerRarity).times(concept.rarity),
            places: Side::ALL.map(|side| Place::ALL.map(|one| place(side, one))),
            weights,
        }
    }

    fn prominence(&self, posting: &Posting, tool: &Profile) -> N {
        let places = posting.places().map(|place| self.places[tool.side.position()][place]);
        let sum = places.reduce(N::add).unwrap_or(0.0.into());
        let Some(last) = posting.in_name.clone().next_back() else { return sum };
        let part = tool.name[usize::from(last)].part;
        self.weights.get(PART, part, tool.side) + sum * self.weights.factor(Factor::BesideName)
    }
}

impl<N: Number> Evidence<N> {
    fn add(known: &mut Option<Self>, term: Term, strength: N, posting: &Posting) {
        let new = |second| Self { best: strength, second, term, in_name: posting.in_name.clone() };
        match known {
            None => *known = Some(new(0.0.into())),
            Some(old) if strength.value() > old.best.value() => {
                *old = new(if old.term == term { old.second } else { old.best });
            }
            Some(old) if old.term != term => old.second = old.second.max(strength),
            Some(_) => {}
        }
    }
}

impl<'r, N: Number> Match<'r, N> {
    fn new() -> Self {
        let zero = N::from(0.0);
        let name = [zero; MOST_NAME_WORDS];
        Self { words: None, covered: name, earned: name, subject: None, object: zero, owner: zero }
    }

    fn cover(&mut self, concept: &'r Concept, tool: &Profile, posting: &Posting, sureness: N) {
        for at in posting.in_name.clone().map(usize::from) {
            self.covered[at] = self.covered[at].max(sureness);
            if tool.name[at].part == Part::Subject {
                self.note_subject(concept, sureness);
            }
        }
        // A read is also about what it returns, whatever its name.
        if tool.side == Side::Read && posting.is_in(Place::Returned) {
            self.note_subject(concept, sureness.times(RETURNED_SUBJECT));
        }
    }

    fn note_subject(&mut self, concept: &'r Concept, sureness: N) {
        if self.subject.is_none_or(|(_, known)| sureness.value() > known.value()) {
            self.subject = Some((concept, sureness));
        }
    }

    fn add(&mut self, concept: &Concept, worth: N, evidence: Evidence<N>, weights: &Weights<N>) {
        let Evidence { best, second, in_name, .. } = evidence;
        let mut earned = worth * (best + second * weights.factor(Factor::SecondTerm));
        if let [before] = &mut self.earned[in_name.start.into()..in_name.end.into()] {
            let repeated = before.min(earned);
            *before = before.max(earned);
            earned = earned - repeated * weights.factor(Factor::Repeated);
        }
        self.words = Some(self.words.map_or(earned, |sum| sum + earned));
        match concept.role {
            Role::Object | Role::Antecedent => self.object = self.object.max(best),
            Role::Owner | Role::Target => self.owner = self.owner.max(best),
            _ => {}
        }
    }

    /// What the tool gains or loses beside the score of its words and of the cues.
    fn fit(&self, tool: &Profile, weights: &Weights<N>) -> N {
        let mut fit = weights.factor(Factor::ObjectAndOwner) * self.object.min(self.owner)
            - self.missed(tool, weights);
        for (prior, amount) in Prior::ALL.into_iter().zip(tool.priors) {
            fit = fit + tool.fit(weights.row(PRIOR, prior)).times(amount);
        }
        match self.subject {
            Some((concept, sureness)) => fit + sureness * mention_fit(concept, tool, weights),
            None => fit,
        }
    }

    /// The cost of the words of its name that the request lacks.
    fn missed(&self, tool: &Profile, weights: &Weights<N>) -> N {
        let mut missed = N::from(0.0);
        for (at, word) in tool.name.iter().enumerate() {
            if word.part == Part::Filler || self.covered[at].value() >= 1.0 {
                continue;
            }
            // "Club" need not come with "book" if every club in a name is a book club.
            let companions = word.surprise.iter().zip(self.covered);
            let present = companions.filter(|(_, sureness)| sureness.value() > 0.0);
            let surprise = present.fold(1.0, |least, (&surprise, _)| f32::min(least, surprise));
            let amounts =
                [1.0, surprise, (tool.side == Side::Read).into(), word.is_sideline.into()];
            let costs = weights.row(MISSING, word.part).iter().zip(amounts);
            let cost = costs.fold(N::from(0.0), |sum, (cost, amount)| sum + cost.times(amount));
            missed = missed + cost * (N::from(1.0) - self.covered[at]);
        }
        missed
    }
}

/// How well the tool suits the way in which the request speaks of its subject.
fn mention_fit<N: Number>(concept: &Concept, tool: &Profile, weights: &Weights<N>) -> N {
    let fit = |mention| tool.fit(weights.row(MENTION, mention));
    let (mention, determiners) = match concept.role {
        _ if concept.is_verb() => return fit(Mention::Verb),
        Role::Speaker | Role::Contents | Role::QuestionWord => {
            return fit(Mention::Implied);
        }
        Role::Object => (Mention::Object, OBJECT_DETERMINER),
        Role::Antecedent => (Mention::Antecedent, OBJECT_DETERMINER),
        _ => (Mention::Other, OTHER_DETERMINER),
    };
    let number = if concept.is_plural { Mention::Plural } else { Mention::Singular };
    fit(mention) + fit(number) + tool.fit(weights.row(determiners, concept.determiner))
}
