//! Which words of a request may stand for which words of an API.
//!
//! A row reads `words that people use > words that APIs use`. Every word of a row leads to each
//! word on its right, and synonyms also lead weakly back. `_` joins two words. The rows are general
//! English and the common vocabulary of each trade, never the names of one API.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::request::Link;
use super::text::{join, stem};

type Leads = HashMap<String, Vec<(String, Link)>>;

static NOUNS: LazyLock<Leads> = LazyLock::new(|| {
    read(&[
        (include_str!("nouns.txt"), Link::Synonym),
        (include_str!("related.txt"), Link::Related),
    ])
});
static VERBS: LazyLock<Leads> =
    LazyLock::new(|| read(&[(include_str!("verbs.txt"), Link::Synonym)]));

/// The terms that `term` may stand for, each with how it leads there.
pub(super) fn as_noun(term: &str) -> &'static [(String, Link)] {
    NOUNS.get(term).map_or(&[], Vec::as_slice)
}

/// Likewise, when it is the verb of a command.
pub(super) fn as_verb(term: &str) -> &'static [(String, Link)] {
    VERBS.get(term).map_or(&[], Vec::as_slice)
}

fn read(tables: &[(&str, Link)]) -> Leads {
    let terms = |side: &str| -> Vec<String> {
        let term = |entry: &str| {
            entry.split('_').fold(String::new(), |term, word| join(&term, &stem(word)))
        };
        side.split_ascii_whitespace().map(term).collect()
    };
    let mut leads = Leads::new();
    for &(table, link) in tables {
        for row in table.lines().filter(|row| !row.is_empty() && !row.starts_with('#')) {
            let (spoken, written) = row.split_once('>').expect("every row has two sides");
            let (spoken, written) = (terms(spoken), terms(written));
            let mut lead = |from: &[String], to: &[String], link: Link| {
                for from in from {
                    let others = to.iter().filter(|to| *to != from).map(|to| (to.clone(), link));
                    leads.entry(from.clone()).or_default().extend(others);
                }
            };
            lead(&spoken, &written, link);
            lead(&written, &written, if link == Link::Synonym { link } else { Link::Sibling });
            if link == Link::Synonym {
                lead(&written, &spoken, Link::Backward);
            }
        }
    }
    leads
}
