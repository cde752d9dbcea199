//! The requests that the search is tuned on. A model words a common request much the same way each
//! time, and such a request is no fair test.

use std::collections::HashSet;

use crate::labelled::{self, Request, Result};

/// Two requests are alike if they share this much of the words that either has.
const ALIKE: f32 = 0.7;

/// The schema and the words of each.
pub struct Tuning(Vec<(String, HashSet<String>)>);

impl Tuning {
    pub fn read() -> Result<Self> {
        let mut tuned = Vec::new();
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tune"))? {
            let requests = labelled::requests(&file?.path().to_string_lossy())?;
            tuned.extend(requests.into_iter().map(|one| (one.schema, words(&one.text))));
        }
        Ok(Self(tuned))
    }

    pub fn has_one_like(&self, request: &Request) -> bool {
        let own = words(&request.text);
        self.0.iter().filter(|(schema, _)| *schema == request.schema).any(|(_, other)| {
            let shared = own.intersection(other).count();
            shared as f32 >= ALIKE * (own.len() + other.len() - shared) as f32
        })
    }
}

fn words(text: &str) -> HashSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}
