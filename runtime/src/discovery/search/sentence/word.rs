//! Splits a request into words.

use super::super::grammar::*;
use super::super::text::{stem, words};
use super::{Determiner, Role};

/// A request is read only this far, which bounds the time of a search.
const MOST_WORDS: usize = 32;
const PUNCTUATION: [char; 6] = ['.', ',', ';', ':', '?', '!'];

pub(crate) struct Word {
    pub text: String,
    pub stem: String,
    /// `None` for a word that says nothing of a tool.
    pub role: Option<Role>,
    /// That of its noun phrase.
    pub determiner: Determiner,
    /// Whether it picks out one record, as `ENG-12` does.
    pub is_key: bool,
    pub opens_clause: bool,
    pub is_quoted: bool,
}

impl Word {
    pub fn is_in(&self, table: &Table) -> bool {
        table.has(&self.text)
    }

    /// Whether it may say what the request is about.
    pub fn is_telling(&self) -> bool {
        ![&FILLERS, &QUESTION_OPENINGS, &QUOTE_OPENINGS].iter().any(|table| self.is_in(table))
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn is_adverb(&self) -> bool {
        self.text.len() > 5 && self.text.ends_with("ly") && !self.text.ends_with("ply")
    }

    pub fn is_past(&self) -> bool {
        self.text.ends_with("ed") && !self.text.ends_with("eed")
    }

    pub fn is_gerund(&self) -> bool {
        self.text.ends_with("ing") && self.stem != self.text
    }
}

/// The length of the table's longest phrase that `words` open with.
pub(super) fn opening(words: &[Word], table: &Table) -> Option<usize> {
    const LONGEST: usize = 5;
    let (mut joined, mut found) = (String::new(), None);
    for (word, length) in words.iter().zip(1..=LONGEST) {
        joined.push_str(&word.text);
        found = table.has(&joined).then_some(length).or(found);
        joined.push('_');
    }
    found
}

pub(super) fn split(query: &str) -> Vec<Word> {
    let (mut found, mut opens_clause, mut is_quoted) = (Vec::new(), true, false);
    for piece in query.split_whitespace() {
        is_quoted |= piece.starts_with(['"', '\'', '“', '‘']) && !found.is_empty();
        let (texts, is_key) = read(piece);
        for text in texts.into_iter().take(MOST_WORDS - found.len()) {
            found.push(Word {
                opens_clause: std::mem::take(&mut opens_clause) || CLAUSE_OPENINGS.has(&text),
                stem: stem(&text),
                role: None,
                determiner: Determiner::None,
                is_key,
                is_quoted,
                text,
            });
        }
        let bare = piece.trim_end_matches(PUNCTUATION);
        is_quoted &= !bare.ends_with(['"', '\'', '”', '’']);
        opens_clause |= bare.len() < piece.len() && !is_quoted;
    }
    found
}

/// The words that a piece of text stands for, and whether it picks out one record. A value whose
/// form shows what it is becomes the word for that.
fn read(piece: &str) -> (Vec<String>, bool) {
    let value = piece.strip_suffix("'s").unwrap_or(piece);
    let value = value.trim_end_matches(|c: char| c != '%' && c.is_ascii_punctuation());
    let count = |test: fn(&char) -> bool| value.chars().filter(test).count();
    let (digits, letters) = (count(char::is_ascii_digit), count(char::is_ascii_alphabetic));
    let (dots, slashes) = (count(|&c| c == '.'), count(|&c| c == '/'));
    let extension = value.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_ticket = |(team, number): (&str, &str)| {
        team.chars().all(|c| c.is_ascii_uppercase()) && number.parse::<u32>().is_ok()
    };
    let kind = match value {
        "+1" => "upvote",
        _ if value.contains("://") => "url",
        _ if value.starts_with('@') => "user",
        _ if value.contains('@') => "email",
        _ if value.ends_with('%') => "percent",
        _ if value.starts_with(['$', '€', '£']) => "amount",
        _ if value.starts_with('/') && letters > 0 => "path",
        _ if dots == 3 && letters == 0 => "ip",
        _ if dots > 0 && digits > 1 && (dots == 2 && letters == 0 || value.starts_with('v')) => {
            "version"
        }
        _ if FILE_EXTENSIONS.has(extension) && slashes != 1 => "file",
        _ if DOMAIN_ENDINGS.has(extension) => "domain",
        _ if value.split_once('-').is_some_and(is_ticket) => return (vec!["ticket".into()], true),
        // This may as well be two choices, as in "shipping/billing", so its words stay.
        _ if slashes == 1 && letters > 4 => {
            return ([words(piece), vec!["repository".into()]].concat(), true);
        }
        _ if value.starts_with('#') && digits > 0 => return (vec!["serial".into()], true),
        _ if digits > 0
            && letters > 3
            && value.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit()) =>
        {
            return (vec!["code".into()], true);
        }
        _ if digits > 2 && letters > 1 && digits * 4 > letters && !value.contains('-') => {
            return (vec!["id".into()], true);
        }
        _ => match piece.strip_prefix("re-").or(piece.strip_prefix("Re-")) {
            Some(verb) => return (words(&format!("re{verb}")), false),
            None => return (words(piece), false),
        },
    };
    (vec![kind.into()], false)
}
