//! Weighs what each tool has in common with a request.

use std::ops::Range;

use super::index::{Index, PLACES, Posting};
use super::profile::{MOST_NAME_WORDS, Part, Profile};
use super::request::{Concept, Lead, Request};
use super::sentence::Role;
use super::weights::*;

/// What a tool has of one concept.
#[derive(Clone)]
struct Evidence<N> {
    /// The strengths of its two best terms.
    best: N,
    second: N,
    term: usize,
    /// The words of its name that the best term is, if any.
    in_name: Range<u8>,
}

/// How one tool matches a request.
#[derive(Clone)]
struct Match<'r, N> {
    is_found: bool,
    words: N,
    /// How surely each word of its name is in the request.
    covered: [N; MOST_NAME_WORDS],
    /// How much each word of its name has earned.
    earned: [N; MOST_NAME_WORDS],
    /// What stands most surely for its subject.
    subject: Option<(&'r Concept, N)>,
    /// The best evidence for the request's verb, its object, and what that belongs to.
    verb: N,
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
        let zero = N::from(0.0);
        let nothing = [zero; MOST_NAME_WORDS];
        let unmatched = Match {
            is_found: false,
            words: zero,
            covered: nothing,
            earned: nothing,
            subject: None,
            verb: zero,
            object: zero,
            owner: zero,
        };
        let mut matches = vec![unmatched; self.tools.len()];
        let mut evidence = vec![None; self.tools.len()];
        for concept in &request.concepts {
            let scale = Scale::new(concept, weights);
            for lead in &concept.leads {
                let sureness = [Use::InName, Use::Elsewhere, Use::Covering]
                    .map(|to| sureness(lead, to, weights));
                for posting in self.postings[lead.term].iter().filter(|one| is_wanted(one.tool)) {
                    let tool = &self.tools[posting.tool];
                    let strength = scale.strength(posting, tool, sureness);
                    Evidence::add(&mut evidence[posting.tool], lead.term, strength, posting);
                    matches[posting.tool].cover(concept, tool, posting, sureness[2]);
                }
            }
            for (found, evidence) in matches.iter_mut().zip(&mut evidence) {
                if let Some(evidence) = evidence.take() {
                    found.add(concept, scale.worth, evidence, weights);
                }
            }
        }

        let mut cued = vec![zero; Trait::LABELS.len()];
        for row in request.cues.iter().filter_map(|cue| weights.cue(cue)) {
            cued.iter_mut().zip(row).for_each(|(sum, cell)| *sum = *sum + *cell);
        }
        let best = matches.iter().fold(zero, |best, found| best.max(found.words));
        let divisor = N::from(1.0) + best * weights.factor(Factor::Normalizing).max(zero);
        let found =
            matches.iter().zip(&self.tools).enumerate().filter(|(_, (found, _))| found.is_found);
        found
            .map(|(position, (found, tool))| {
                (position, found.words / divisor + found.fit(tool, tool.fit(&cued), weights))
            })
            .collect()
    }
}

fn sureness<N: Number>(lead: &Lead, to: Use, weights: &Weights<N>) -> N {
    let factors = [(lead.is_shadowed, Factor::Shadowed), (lead.is_half, Factor::HalfOfPhrase)];
    let factors = factors.into_iter().filter(|(applies, _)| *applies);
    factors
        .fold(weights.get(LINK, lead.link, to), |sure, (_, factor)| sure * weights.factor(factor))
}

/// What one concept earns a tool, by where the tool has it.
struct Scale<N> {
    worth: N,
    /// For reads and for writes.
    places: [[N; PLACES.len()]; 4],
    parts: [Vec<N>; 4],
    beside_name: N,
    two_words: N,
}

impl<N: Number> Scale<N> {
    fn new(concept: &Concept, weights: &Weights<N>) -> Self {
        let worth = |column| weights.get(WORTH, concept.role, column);
        let mut worth = worth(Worth::Flat)
            + worth(Worth::PerRarity).times(concept.rarity)
            + worth(Worth::PerNameRarity).times(concept.name_rarity);
        if concept.is_capitalized {
            worth = worth * weights.factor(Factor::Capitalized);
        }
        let sides = [Side::Read, Side::Create, Side::Update, Side::OtherWrite];
        use Part::*;
        let parts = [Filler, PlainVerb, Verb, Subject, Owner, Modifier, Qualifier];
        Self {
            worth,
            places: sides.map(|side| {
                PLACES.map(|place| {
                    weights.get(PLACE, place, side) + weights.get(ROLE_PLACE, concept.role, place)
                })
            }),
            parts: sides.map(|side| {
                parts
                    .map(|part| {
                        weights.get(PART, part, side) + weights.get(ROLE_PART, concept.role, part)
                    })
                    .into()
            }),
            beside_name: weights.factor(Factor::BesideName),
            two_words: weights.factor(Factor::TwoWords),
        }
    }

    fn strength(&self, posting: &Posting, tool: &Profile, [in_name, elsewhere, _]: [N; 3]) -> N {
        let side = tool.side.position();
        let (mut places, mut sum) = (posting.places, N::from(0.0));
        while places != 0 {
            sum = sum + self.places[side][places.trailing_zeros() as usize];
            places &= places - 1;
        }
        let Some(last) = posting.in_name.clone().last() else { return elsewhere * sum };
        let mut part = self.parts[side][tool.name[usize::from(last)].part.position()];
        if posting.in_name.len() > 1 {
            part = part * self.two_words;
        }
        in_name * (part + sum * self.beside_name)
    }
}

impl<N: Number> Evidence<N> {
    fn add(known: &mut Option<Self>, term: usize, strength: N, posting: &Posting) {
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
    fn cover(&mut self, concept: &'r Concept, tool: &Profile, posting: &Posting, sureness: N) {
        if concept.role == Role::Pair {
            return;
        }
        for at in posting.in_name.clone().map(usize::from) {
            self.covered[at] = self.covered[at].max(sureness);
            let is_surer = self.subject.is_none_or(|(_, known)| sureness.value() > known.value());
            if tool.name[at].part == Part::Subject && is_surer {
                self.subject = Some((concept, sureness));
            }
        }
    }

    fn add(&mut self, concept: &Concept, worth: N, evidence: Evidence<N>, weights: &Weights<N>) {
        self.is_found = true;
        let mut earned =
            worth * (evidence.best + evidence.second * weights.factor(Factor::SecondTerm));
        if let [before] =
            &mut self.earned[evidence.in_name.start.into()..evidence.in_name.end.into()]
        {
            let repeated = before.min(earned);
            *before = before.max(earned);
            earned = earned - repeated * weights.factor(Factor::Repeated);
        }
        self.words = self.words + earned;
        let best = match concept.role {
            Role::Verb | Role::EverydayVerb => &mut self.verb,
            Role::Object | Role::Antecedent => &mut self.object,
            Role::Owner | Role::Target => &mut self.owner,
            _ => return,
        };
        *best = best.max(evidence.best);
    }

    /// What the tool gains or loses beside the score of its words.
    fn fit(&self, tool: &Profile, cued: N, weights: &Weights<N>) -> N {
        let mut fit = cued
            + self.name_fit(tool, weights)
            + weights.bonus(Bonus::VerbAndObject) * self.verb.min(self.object)
            + weights.bonus(Bonus::ObjectAndOwner) * self.object.min(self.owner);
        for &(prior, amount) in &tool.priors {
            fit = fit + tool.fit(weights.row(PRIOR, prior)).times(amount);
        }
        if let Some((concept, sureness)) = self.subject {
            fit = fit + sureness * mention_fit(concept, tool, weights);
        }
        fit
    }

    fn name_fit(&self, tool: &Profile, weights: &Weights<N>) -> N {
        let (zero, one) = (N::from(0.0), N::from(1.0));
        let (mut missed, mut covered, mut whole, mut least) = (zero, zero, f32::EPSILON, one);
        for (at, word) in tool.name.iter().enumerate().filter(|(_, word)| word.part != Part::Filler)
        {
            let sureness = self.covered[at].min(one);
            let companions = word.surprise.iter().zip(self.covered).enumerate();
            let surprise = companions
                .filter(|(other, (_, sureness))| *other != at && sureness.value() > 0.0)
                .fold(MOST_SURPRISE, |least, (_, (surprise, _))| least.min(*surprise));
            let cost = |column| weights.get(MISSING, word.part, column);
            let mut full = cost(Cost::Flat)
                + cost(Cost::PerRarity).times(word.rarity)
                + cost(Cost::PerSurprise).times(surprise / MOST_SURPRISE);
            full = full + cost(Cost::PerMentions).times(word.wide_rarity);
            if word.is_sideline {
                full = full + cost(Cost::IfSideline);
            }
            if tool.side == Side::Read {
                full = full + cost(Cost::InRead);
            }
            missed = missed + full * (one - sureness);
            if word.part != Part::PlainVerb {
                (covered, whole) = (covered + sureness.times(word.rarity), whole + word.rarity);
                least = least.min(sureness);
            }
        }
        weights.bonus(Bonus::NameCovered) * covered.times(1.0 / whole)
            + weights.bonus(Bonus::WholeName) * least
            - missed
    }
}

const MOST_SURPRISE: f32 = 3.0;

/// How well the tool suits the way in which the request speaks of its subject.
fn mention_fit<N: Number>(concept: &Concept, tool: &Profile, weights: &Weights<N>) -> N {
    let fit = |mention| tool.fit(weights.row(MENTION, mention));
    let (mention, determiners) = match concept.role {
        _ if concept.is_verb() || concept.role == Role::Predicate => return fit(Mention::Verb),
        Role::Speaker | Role::Contents | Role::Unknown | Role::QuestionWord => {
            return fit(Mention::Implied);
        }
        Role::Object => (Mention::Object, OBJECT_DETERMINER),
        Role::Antecedent => (Mention::Antecedent, OBJECT_DETERMINER),
        _ => (Mention::Other, OTHER_DETERMINER),
    };
    let number = if concept.is_plural { Mention::Plural } else { Mention::Singular };
    fit(mention) + fit(number) + tool.fit(weights.row(determiners, concept.determiner))
}
