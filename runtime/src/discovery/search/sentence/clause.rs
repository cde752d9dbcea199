//! Finds the clauses of a request, their moods, and the verbs of commands.

use std::ops::Range;

use super::super::grammar::*;
use super::super::text::{is_plural, join};
use super::super::thesaurus;
use super::word::{Word, opening};

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Mood {
    Command,
    /// A command such as "show" or "list".
    Reading,
    Question,
    /// "I need a refund."
    Wish,
    Statement,
    /// "Open tickets of mine."
    Fragment,
}

pub(crate) struct Clause {
    /// Its words, after any courtesy.
    pub words: Range<usize>,
    pub mood: Mood,
    /// The verb of a command, with `_` and its particle if it has one. Otherwise empty.
    pub verb: String,
    pub particle: Option<usize>,
    /// "Don't merge it", "stop following".
    pub is_negated: bool,
    /// Whether it says what is wanted, rather than why.
    pub is_main: bool,
}

/// Commands and questions say what is wanted, or else the whole request does.
pub(super) fn clauses(words: &[Word]) -> Vec<Clause> {
    let (mut clauses, mut end, mut has_asked) = (Vec::<Clause>::new(), 0, false);
    for chunk in words.chunk_by(|_, next| !next.opens_clause) {
        end += chunk.len();
        let Some(mut clause) = Clause::read(&words[..end], end - chunk.len()) else { continue };
        let conjunction = chunk[0].text.as_str();
        match clauses.last_mut() {
            // "Files and links" is no two clauses.
            Some(last) if conjunction == "and" && clause.mood == Mood::Fragment => {
                last.words.end = end;
            }
            _ => {
                let asks = !matches!(clause.mood, Mood::Statement | Mood::Fragment);
                // In "find the order and note its total", the first command is the request.
                clause.is_main = asks && !(has_asked && ["and", "so"].contains(&conjunction));
                has_asked |= asks;
                clauses.push(clause);
            }
        }
    }
    clauses.iter_mut().for_each(|clause| clause.is_main |= !has_asked);
    clauses
}

impl Clause {
    /// The clause that runs from `start` to the end of `words`, unless it is only courtesy.
    fn read(words: &[Word], start: usize) -> Option<Self> {
        let (mut at, mut is_negated) = (start, false);
        loop {
            let word = words.get(at)?;
            if let Some(length) = opening(&words[at..], &POLITE_OPENINGS) {
                at += length;
            } else if let Some(length) = opening(&words[at..], &NEGATING_OPENINGS) {
                (at, is_negated) = (at + length, true);
            } else if word.text == "stop" && words.get(at + 1).is_some_and(Word::is_gerund) {
                (at, is_negated) = (at + 1, true);
            } else if word.is_in(&PREAMBLES) || word.is_adverb() && at + 1 < words.len() {
                at += 1;
            } else {
                break;
            }
        }
        let is_after = |table| words[start..at].iter().any(|word| word.is_in(table));
        let asks = words[at].is_in(&QUESTION_OPENINGS) && !is_after(&STATEMENT_OPENINGS);
        // "Do away with it" is no question.
        let command =
            verb(&words[at..], is_negated).filter(|(_, particle)| !asks || *particle == Some(1));
        let mood = match &command {
            Some((verb, _)) if READING_VERBS.has(verb) => Mood::Reading,
            Some(_) => Mood::Command,
            None if asks => Mood::Question,
            None if is_after(&WISHING_VERBS) => Mood::Wish,
            None if is_after(&STATEMENT_OPENINGS) => Mood::Statement,
            None if words[at].is_in(&STATEMENT_OPENINGS) => Mood::Statement,
            None => Mood::Fragment,
        };
        let (verb, particle) = command.unwrap_or_default();
        let particle = particle.map(|later| at + later);
        Some(Self { words: at..words.len(), mood, verb, particle, is_negated, is_main: false })
    }
}

/// The verb that `words` open with, if any, and where its particle is.
fn verb(words: &[Word], is_negated: bool) -> Option<(String, Option<usize>)> {
    let (first, text) = (&words[0], words[0].text.as_str());
    let is_inflected = first.is_past() || is_plural(text) || first.is_gerund() && !is_negated;
    let is_particle = |&at: &usize| {
        let particle = &words[at];
        // A late "on" is a preposition, unless it ends the clause.
        let may_be_late =
            particle.is_in(&PARTICLES) && (particle.text != "on" || at + 1 == words.len());
        (at == 1 || may_be_late)
            && (is_everyday_verb(&format!("{text}_{}", particle.text))
                || !thesaurus::as_verb(&join(&first.stem, &particle.stem)).is_empty())
    };
    if let Some(at) = (1..words.len()).find(is_particle).filter(|_| !is_inflected) {
        return Some((format!("{text}_{}", words[at].text), Some(at)));
    }
    // "Pull it from the list" is no read.
    if text == "pull" && words.iter().any(|later| later.text == "from") {
        return Some(("take_out".into(), None));
    }
    let may_be_verb = !is_inflected && !first.is_in(&FILLERS);
    let is_known = is_everyday_verb(text) && text != "new"
        || [&ENDING_VERBS, &OTHER_VERBS, &NAME_VERBS].iter().any(|table| first.is_in(table))
        || may_be_verb && (is_undoing(text) || !thesaurus::as_verb(&first.stem).is_empty());
    let has_object = words.get(1).is_some_and(|next| next.is_in(&OBJECT_OPENINGS));
    // "Issue templates" and "release notes" open with a noun.
    let mut following = words[1..].iter().take_while(|word| word.is_telling());
    let is_noun = first.is_in(&NOUN_VERBS) && following.any(|word| is_plural(&word.text));
    let is_verb = is_known || may_be_verb && (has_object || is_negated);
    (is_verb && !is_noun).then(|| (text.into(), None))
}
