//! Turns names and prose into the terms that the index holds.

use std::collections::HashMap;
use std::sync::LazyLock;

use frostem::{Algorithm, Stemmer};
use heck::ToSnakeCase;

use super::grammar::{IRREGULAR_FORMS, OPPOSITES, UNSTEMMED};

static PLAIN_FORMS: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| pairs(IRREGULAR_FORMS).collect());

/// The words of prose or of a name in any style, in lower case.
pub(super) fn words(text: &str) -> Vec<String> {
    // Left alone, `URLs` would split into `UR` and `Ls`.
    let is_acronyms = |piece: &&str| {
        piece.strip_suffix('s').is_some_and(|rest| rest.chars().all(char::is_uppercase))
    };
    let mut words = Vec::new();
    for piece in text.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty()) {
        if is_acronyms(&piece) || !piece.chars().skip(1).any(char::is_uppercase) {
            words.push(piece.to_lowercase());
        } else {
            words.extend(piece.to_snake_case().split('_').map(String::from));
        }
    }
    words
}

/// What the forms of a word have in common.
pub(super) fn stem(word: &str) -> String {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let plain = PLAIN_FORMS.get(word).or_else(|| PLAIN_FORMS.get(singular)).unwrap_or(&word);
    if let Some(whole) = [singular, plain].into_iter().find(|form| UNSTEMMED.has(form)) {
        return whole.into();
    }
    // A `scheduler` is no `schedule`.
    if singular.len() > 6 && (singular.ends_with("er") || singular.ends_with("or")) {
        return singular.into();
    }
    // The stemmer knows only the American spelling of these endings.
    let american = ["ise", "ised", "ises", "ising", "isation", "isations"].iter().find_map(|end| {
        let root = plain.strip_suffix(end).filter(|root| root.len() > 3)?;
        Some(format!("{root}iz{}", &end[2..]))
    });
    let stem = Stemmer::new(Algorithm::English).stem(american.as_deref().unwrap_or(plain));
    without_silent_e(stem.into())
}

/// The term for two stems run together, so that "logged out", `logOut` and `logout` are the same.
pub(super) fn join(first: &str, second: &str) -> String {
    without_silent_e([first, second].concat())
}

/// The stemmer keeps the `e` of `zone`, but not that of `timezone`.
fn without_silent_e(mut stem: String) -> String {
    if stem.len() > 6 && stem.ends_with('e') {
        stem.pop();
    }
    stem
}

pub(super) fn is_plural(word: &str) -> bool {
    let singular_endings = ["ss", "us", "is"];
    let is_regular = !singular_endings.iter().any(|end| word.ends_with(end));
    word.len() > 2 && word.ends_with('s') && (is_regular || PLAIN_FORMS.contains_key(word))
}

/// The stem of the verb that undoes the one with this stem.
pub(super) fn opposite(verb: &str) -> String {
    static STEMS: LazyLock<HashMap<String, String>> =
        LazyLock::new(|| pairs(OPPOSITES).map(|(verb, other)| (stem(verb), stem(other))).collect());
    STEMS.get(verb).cloned().unwrap_or_else(|| without_silent_e(format!("un{verb}")))
}

fn pairs(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.split_ascii_whitespace().filter_map(|pair| pair.split_once(':'))
}
