//! Which words of a request may stand for which words of an API.
//!
//! A row reads `words that people use > words that APIs use`. Every word of a row leads to each
//! word on its right, and synonyms also lead weakly back. `_` joins the words of a phrase. The rows
//! are general English and the common vocabulary of each trade.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::request::Link;
use super::text::{join, stem};

/// A step from one term to another.
pub(super) struct Entry {
    pub to: String,
    pub link: Link,
    /// Its row in `links.txt`, where it has one.
    pub label: String,
}

type Entries = HashMap<String, Vec<Entry>>;

static NOUNS: LazyLock<Entries> = LazyLock::new(|| {
    read(&[
        (include_str!("words/nouns.txt"), Link::Synonym),
        (include_str!("words/related.txt"), Link::Related),
    ])
});
static VERBS: LazyLock<Entries> =
    LazyLock::new(|| read(&[(include_str!("words/verbs.txt"), Link::Synonym)]));

/// The terms that `term` may stand for.
pub(super) fn as_noun(term: &str) -> &'static [Entry] {
    NOUNS.get(term).map_or(&[], Vec::as_slice)
}

/// Likewise, when it is a verb.
pub(super) fn as_verb(term: &str) -> &'static [Entry] {
    VERBS.get(term).map_or(&[], Vec::as_slice)
}

fn read(tables: &[(&str, Link)]) -> Entries {
    let terms = |side: &str| -> Vec<String> {
        let term = |entry: &str| entry.split('_').map(stem).reduce(|term, next| join(&term, &next));
        side.split_ascii_whitespace().filter_map(term).collect()
    };
    let mut entries = Entries::new();
    for &(table, link) in tables {
        for row in table.lines().filter(|row| !row.is_empty() && !row.starts_with('#')) {
            let (spoken, written) = row.split_once('>').expect("every row has two sides");
            let (spoken, written) = (terms(spoken), terms(written));
            let mut lead = |from: &[String], to: &[String], link: Link| {
                for from in from {
                    let entry =
                        |to: &String| Entry { to: to.clone(), link, label: format!("{from}>{to}") };
                    let others = to.iter().filter(|to| *to != from).map(entry);
                    entries.entry(from.clone()).or_default().extend(others);
                }
            };
            lead(&spoken, &written, link);
            if link == Link::Synonym {
                lead(&written, &written, link);
                lead(&written, &spoken, Link::Backward);
            } else {
                lead(&written, &written, Link::Sibling);
            }
        }
    }
    entries
}
