//! Ranks tools for a request in plain words.
//!
//! A tool scores for the request's words that it has, rare words and words in its name most. It
//! loses for the words of its name that the request lacks, and gains for being the kind of tool
//! that the request's grammar asks for.

mod grammar;
mod index;
mod profile;
mod request;
mod score;
mod sentence;
#[cfg(test)]
mod tests;
mod text;
mod thesaurus;
pub(crate) mod weights;

pub(crate) use self::index::Index;
pub(crate) use self::request::Request;

impl Index {
    /// The positions of the tools that match, best first.
    pub fn search(&self, query: &str) -> Vec<usize> {
        let request = Request::read(query, self);
        let mut hits = self.scores(&request, &weights::FITTED, |_| true);
        let is_named = |position: &usize| {
            !request.joined.is_empty() && self.tools[*position].joined == request.joined
        };
        let named: Vec<_> = (0..self.tools.len()).filter(is_named).collect();
        hits.retain(|(position, _)| !named.contains(position));
        hits.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        named.into_iter().chain(hits.into_iter().map(|(position, _)| position)).collect()
    }
}
