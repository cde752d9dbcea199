//! Finds the noun phrases of a clause, and the verbs between them.

use std::ops::Range;

use super::super::grammar::*;
use super::super::text::is_plural;
use super::Determiner;
use super::word::Word;

pub(super) struct Phrase {
    pub words: Range<usize>,
    /// Its main noun. `None` if the phrase is a verb.
    pub head: Option<usize>,
    pub determiner: Determiner,
}

pub(super) fn phrases(words: &[Word], Range { start: mut at, end }: Range<usize>) -> Vec<Phrase> {
    let (mut found, mut determiner) = (Vec::<Phrase>::new(), Determiner::None);
    while at < end {
        let word = &words[at];
        if !word.is_telling() {
            if word.is_in(&PREPOSITIONS) || word.is_in(&AUXILIARIES) {
                determiner = Determiner::None;
            }
            determiner = determiner_of(&word.text).unwrap_or(determiner);
            at += 1;
            continue;
        }
        let follows_noun =
            found.last().is_some_and(|last| last.words.end == at && last.head.is_some());
        let phrase = match follows_noun || at > 0 && is_verb_after(&words[at - 1], word) {
            true => Phrase { words: at..at + 1, head: None, determiner: Determiner::None },
            false => noun_phrase(&words[..end], at, determiner),
        };
        (at, determiner) = (phrase.words.end, Determiner::None);
        found.push(phrase);
    }
    found
}

fn is_verb_after(before: &Word, word: &Word) -> bool {
    match before.text.as_str() {
        "to" => is_everyday_verb(&word.text) && !word.is_in(&NOUN_VERBS) || is_seldom_noun(word),
        "that" | "who" => is_seldom_noun(word),
        _ if before.is_in(&AUXILIARIES) => is_seldom_noun(word),
        _ => before.is_in(&SUBJECT_PRONOUNS),
    }
}

/// The head is the last noun, or the first plural. A verb after it ends the phrase.
fn noun_phrase(words: &[Word], start: usize, mut determiner: Determiner) -> Phrase {
    let run_end = start + words[start..].iter().take_while(|word| word.is_telling()).count();
    let (mut end, mut head, mut is_settled) = (start, None, false);
    for word in &words[start..run_end] {
        if head.is_some() && is_seldom_noun(word) && (is_settled || end + 1 == run_end) {
            break;
        }
        let is_noun = !(is_seldom_noun(word)
            || word.is_number()
            || word.is_adverb()
            || word.is_in(&TRAILERS));
        if is_noun && !is_settled {
            head = Some(end);
            is_settled = is_plural(&word.text) && !word.is_in(&PLURAL_MODIFIERS);
        }
        end += 1;
    }
    // "Order 8841" is as definite as "this order".
    let is_numbered = head.is_some_and(|head| words[head + 1..end].iter().any(Word::is_number));
    let has_key = is_numbered || words[start..end].iter().any(|word| word.is_key);
    if determiner == Determiner::None && has_key {
        determiner = Determiner::Demonstrative;
    }
    let is_verb = determiner == Determiner::None && is_seldom_noun(&words[start]);
    Phrase { words: start..end, head: head.or((!is_verb).then_some(end - 1)), determiner }
}

fn is_seldom_noun(word: &Word) -> bool {
    word.is_past()
        || word.is_gerund() && !word.is_in(&GERUND_NOUNS)
        || word.is_in(&SELDOM_NOUNS)
        || word.text.strip_suffix('s').is_some_and(|base| SELDOM_NOUNS.has(base))
}

fn determiner_of(word: &str) -> Option<Determiner> {
    Some(match word {
        "a" | "an" | "another" | "some" => Determiner::Indefinite,
        "the" | "its" | "their" | "his" | "her" | "s" => Determiner::Definite,
        "this" | "that" => Determiner::Demonstrative,
        "my" => Determiner::Mine,
        "our" => Determiner::Ours,
        "all" | "every" | "each" | "these" | "those" | "both" => Determiner::Every,
        "which" | "what" | "any" | "many" => Determiner::Which,
        _ => return None,
    })
}
