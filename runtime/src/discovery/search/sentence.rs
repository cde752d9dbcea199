//! The grammar of a request: its clauses, its verbs, and what each other word is to them.

use std::ops::Range;

use super::grammar::*;
use super::text::{self, is_plural, join, stem};
use super::thesaurus;
use super::weights::axis;

/// A request is read only this far, which bounds the time of a search.
const MOST_CHARS: usize = 600;
const MOST_WORDS: usize = 40;

axis! {
    /// What a word is to its request.
    Role {
        Verb,
        /// A verb such as "open" or "drop", which may mean no more than create, update or delete.
        EverydayVerb,
        PlainVerb,
        /// The last noun of what the command acts on, or the question asks for.
        Object,
        ObjectModifier,
        /// What the object belongs to: "the total of this order", "the order's total".
        Owner,
        /// Where the object is or goes: "add it to the order".
        Target,
        /// The noun after any other preposition.
        Adjunct,
        Modifier,
        /// What is said of the object: "make the label red".
        Complement,
        /// A verb that is not that of a command: "which orders were paid".
        Predicate,
        /// What "it" may stand for: "I opened an order, cancel it".
        Antecedent,
        /// A word of a clause that only explains the request.
        Aside,
        /// Text to be written or looked for: "a bug about the export button".
        Quoted,
        /// "Who" hints at people.
        QuestionWord,
        /// A filler that hints at something: "again".
        Hint,
        /// Two words that a tool has side by side too.
        Pair,
        /// The user, whom "my" implies.
        Speaker,
        /// An item or a member, which "add … to" implies.
        Contents,
        /// A search, which a word that no tool has may be the text of.
        Unknown,
    }
}

axis! {
    Determiner { None, Indefinite, Definite, Demonstrative, Mine, Ours, Every, Which, }
}

pub(super) struct Word {
    pub text: String,
    pub stem: String,
    /// `None` for a word that says nothing of a tool.
    pub role: Option<Role>,
    pub determiner: Determiner,
    pub is_capitalized: bool,
    /// Whether it stands for a value such as `ENG-12`, or is a number.
    pub is_value: bool,
    opens_clause: bool,
    in_quotes: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mood {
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

pub(super) struct Clause {
    /// Its words, from the verb if it has one.
    pub words: Range<usize>,
    pub mood: Mood,
    /// The verb of a command, with `_` and its particle if it has one.
    pub verb: String,
    pub particle: Option<usize>,
    /// "Don't merge it", "stop following".
    pub is_negated: bool,
    /// Whether it says what is wanted, rather than why.
    pub is_main: bool,
}

pub(super) struct Sentence {
    pub words: Vec<Word>,
    pub clauses: Vec<Clause>,
}

impl Sentence {
    pub fn parse(query: &str) -> Self {
        let mut words = split(query);
        let mut start = 0;
        let mut clauses: Vec<_> = (words.chunk_by(|_, next| !next.opens_clause))
            .filter_map(|clause| {
                start += clause.len();
                Clause::read(&words[..start], start - clause.len())
            })
            .collect();
        mark_main(&words, &mut clauses);
        for clause in &clauses {
            clause.give_roles(&mut words);
        }
        if !words.iter().any(|word| word.role == Some(Role::Object)) {
            let mut heads = clauses.iter().filter(|clause| !clause.is_main).flat_map(|clause| {
                phrases(&words, clause.words.clone()).into_iter().filter_map(|phrase| phrase.head)
            });
            if let Some(head) = heads.find(|&head| words[head].determiner != Determiner::None) {
                words[head].role = Some(Role::Antecedent);
            }
        }
        Self { words, clauses }
    }

    /// Whether it has one of the table's phrases.
    pub fn mentions(&self, table: &Table) -> bool {
        (0..self.words.len()).any(|at| phrase(&self.words[at..], table).is_some())
    }
}

/// Commands say what is wanted, or else questions do, or else the whole request.
fn mark_main(words: &[Word], clauses: &mut [Clause]) {
    let mut asked = false;
    for clause in &mut *clauses {
        let opening = words[..=clause.words.start].iter().rfind(|word| word.opens_clause);
        // In "find the order and note its total", the first command is the request.
        let explains = opening.is_some_and(|word| ["and", "so"].contains(&word.text.as_str()));
        let asks = !matches!(clause.mood, Mood::Statement | Mood::Fragment);
        clause.is_main = asks && !(asked && explains);
        asked |= asks;
    }
    if !asked {
        clauses.iter_mut().for_each(|clause| clause.is_main = true);
    }
}

impl Clause {
    /// The clause that runs from `start` to the end of `words`, unless it is only courtesy.
    fn read(words: &[Word], start: usize) -> Option<Self> {
        let (mut at, mut is_negated, mut wishes) = (start, false, false);
        loop {
            let word = words.get(at)?.text.as_str();
            let is_gerund = |next: &Word| next.text.ends_with("ing");
            if let Some(length) = phrase(&words[at..], &POLITE_OPENINGS) {
                at += length;
            } else if let Some(length) = phrase(&words[at..], &NEGATING_OPENINGS) {
                (at, is_negated) = (at + length, true);
            } else if word == "stop" && words.get(at + 1).is_some_and(is_gerund) {
                (at, is_negated) = (at + 1, true);
            } else if PREAMBLES.has(word) || is_adverb(word) {
                wishes |= WISHING_VERBS.has(word);
                at += 1;
            } else {
                break;
            }
        }
        let word = words[at].text.as_str();
        let mut clause = Self {
            words: at..words.len(),
            mood: Mood::Fragment,
            verb: String::new(),
            particle: None,
            is_negated,
            is_main: false,
        };
        let has_subject = words[start..at].iter().any(|word| STATEMENT_OPENINGS.has(&word.text));
        if QUESTION_OPENINGS.has(word) && !has_subject {
            clause.mood = Mood::Question;
        } else if let Some((verb, particle)) = verb(&words[at..], is_negated) {
            clause.mood = if READING_VERBS.has(&verb) { Mood::Reading } else { Mood::Command };
            (clause.verb, clause.particle) = (verb, particle.map(|later| at + later));
        } else if wishes {
            clause.mood = Mood::Wish;
        } else if has_subject || STATEMENT_OPENINGS.has(word) {
            clause.mood = Mood::Statement;
        }
        Some(clause)
    }

    fn give_roles(&self, words: &mut [Word]) {
        let mut rest = self.words.clone();
        if !self.verb.is_empty() {
            words[rest.start].role = Some(match self.verb.as_str() {
                _ if !self.is_main => Role::Aside,
                verb if is_plain_verb(verb) => Role::PlainVerb,
                verb if is_everyday_verb(verb) => Role::EverydayVerb,
                _ => Role::Verb,
            });
            rest.start += 1;
        } else if self.mood == Mood::Question && !FILLERS.has(&words[rest.start].text) {
            words[rest.start].role = Some(Role::QuestionWord);
        }
        let (mut has_object, mut remark, mut from) = (false, None, rest.start);
        for phrase in phrases(words, rest.clone()) {
            let mut preposition = None;
            for at in from..phrase.words.start {
                let text = words[at].text.as_str();
                let is_determiner = at + 1 == phrase.words.start && phrase.head.is_some();
                if QUOTE_OPENINGS.has(text) && has_object {
                    remark = Some(Role::Quoted);
                } else if has_object
                    && (ASIDE_OPENINGS.has(text) || text == "that" && !is_determiner)
                {
                    remark = remark.or(Some(Role::Aside));
                } else if self.mood == Mood::Command && OBJECT_PRONOUNS.has(text) && !is_determiner
                {
                    has_object |= text != "that"
                        || words[at + 1].text.len() > 3
                        || PLACES.has(&words[at + 1].text);
                } else if PLACES.has(text) || PREPOSITIONS.has(text) && self.particle != Some(at) {
                    preposition = Some(text).filter(|_| self.particle != Some(at) || has_object);
                }
            }
            let is_possessor = words.get(phrase.words.end).is_some_and(|next| next.text == "s");
            let is_unclaimed =
                |text| text == "of" || self.mood != Mood::Command && !PLACES.has(text);
            let aside = remark.or((!self.is_main).then_some(Role::Aside));
            let (head, modifier) = match (aside, preposition) {
                _ if words[phrase.words.start].in_quotes => (Role::Quoted, Role::Quoted),
                (Some(role), _) => (role, role),
                _ if is_possessor => (Role::Owner, Role::Modifier),
                _ if !has_object && preposition.is_none_or(is_unclaimed) => {
                    (Role::Object, Role::ObjectModifier)
                }
                (_, None) if phrase.determiner == Determiner::None => {
                    (Role::Complement, Role::Complement)
                }
                (_, None | Some("of")) => (Role::Owner, Role::Modifier),
                (_, Some(text)) if PLACES.has(text) => (Role::Target, Role::Modifier),
                _ => (Role::Adjunct, Role::Modifier),
            };
            has_object |= head == Role::Object && phrase.head.is_some();
            from = phrase.words.end;
            for at in phrase.words {
                words[at].determiner = phrase.determiner;
                words[at].role = Some(match phrase.head {
                    Some(noun) if at == noun => head,
                    Some(noun) if at < noun => modifier,
                    _ if matches!(head, Role::Aside | Role::Quoted) => head,
                    None => Role::Predicate,
                    _ => Role::Complement,
                });
            }
        }
        if let Some(particle) = self.particle.filter(|&at| PARTICLES.has(&words[at].text)) {
            words[particle].role = None;
        }
    }
}

/// The verb that `words` open with, if any, and where its particle is.
fn verb(words: &[Word], may_be_gerund: bool) -> Option<(String, Option<usize>)> {
    let word = words[0].text.as_str();
    let next = words.get(1).map_or("", |next| next.text.as_str());
    let particle = (1..words.len()).find(|&later| {
        let particle = words[later].text.as_str();
        (later == 1 || PARTICLES.has(particle) && (particle != "on" || later + 1 == words.len()))
            && (is_everyday_verb(&format!("{word}_{particle}"))
                || !thesaurus::as_verb(&join(&words[0].stem, &words[later].stem)).is_empty())
    });
    let is_inflected = word.ends_with("ed") && !word.ends_with("eed")
        || is_plural(word)
        || word.ends_with("ing") && words[0].stem != word && !may_be_gerund;
    if let Some(later) = particle.filter(|_| !is_inflected) {
        return Some((format!("{word}_{}", words[later].text), particle));
    }
    // "Pull it from the list" is no read.
    if word == "pull" && words.iter().any(|later| later.text == "from") {
        return Some(("take_out".into(), None));
    }
    let is_known = may_be_gerund && !FILLERS.has(word)
        || is_everyday_verb(word)
        || [&ENDING_VERBS, &OTHER_VERBS, &NAME_VERBS].iter().any(|table| table.has(word))
        || !is_inflected && (is_undoing(word) || !thesaurus::as_verb(&words[0].stem).is_empty());
    let has_object = OBJECT_OPENINGS.has(next) && !FILLERS.has(word) && !is_inflected;
    // "Issue history" and "release notes" open with a noun.
    let mut following = words[1..].iter().take_while(|word| is_telling(word));
    let is_noun = NOUN_VERBS.has(word) && following.any(|word| is_plural(&word.text));
    ((is_known || has_object) && !is_noun && word != "new" && (word != "back" || has_object))
        .then(|| (word.into(), None))
}

/// A noun phrase, or a verb within a clause.
struct Phrase {
    words: Range<usize>,
    /// Its main noun.
    head: Option<usize>,
    determiner: Determiner,
}

fn phrases(words: &[Word], within: Range<usize>) -> Vec<Phrase> {
    let (mut found, mut at, mut determiner) = (Vec::new(), within.start, Determiner::None);
    while at < within.end {
        if !is_telling(&words[at]) {
            let text = words[at].text.as_str();
            let kept = if PREPOSITIONS.has(text) || AUXILIARIES.has(text) {
                Determiner::None
            } else {
                determiner
            };
            determiner = determiner_of(text).unwrap_or(kept);
            at += 1;
            continue;
        }
        let before = at.checked_sub(1).map_or("", |before| words[before].text.as_str());
        let is_inside =
            found.last().is_some_and(|last: &Phrase| last.words.end == at && last.head.is_some());
        let is_verb = match before {
            _ if is_inside => true,
            "to" => {
                is_everyday_verb(&words[at].text) && !NOUN_VERBS.has(&words[at].text)
                    || is_verb_only(&words[at])
            }
            _ if SUBJECT_PRONOUNS.has(before) => true,
            _ => {
                (AUXILIARIES.has(before) || before == "that" || before == "who")
                    && is_verb_only(&words[at])
            }
        };
        if is_verb {
            found.push(Phrase { words: at..at + 1, head: None, determiner: Determiner::None });
            (at, determiner) = (at + 1, Determiner::None);
            continue;
        }
        // A verb that follows a noun ends the phrase.
        let mut end = at;
        let mut head = None;
        while end < within.end && is_telling(&words[end]) {
            let word = &words[end];
            let is_last = end + 1 == within.end || !is_telling(&words[end + 1]);
            let follows_plural = head.is_some_and(|head: usize| {
                is_plural(&words[head].text) && !PLURAL_MODIFIERS.has(&words[head].text)
            });
            if head.is_some() && is_verb_only(word) && (is_last || follows_plural) {
                break;
            }
            let is_noun = !is_verb_only(word)
                && !word.is_number()
                && !is_adverb(&word.text)
                && !TRAILERS.has(&word.text);
            if is_noun && !follows_plural {
                head = Some(end);
            }
            end += 1;
        }
        let is_numbered = head.is_some_and(|head| words[head + 1..end].iter().any(Word::is_number));
        if determiner == Determiner::None
            && (is_numbered || words[at..end].iter().any(|word| word.is_value))
        {
            determiner = Determiner::Demonstrative;
        }
        let head = head
            .or((determiner != Determiner::None || !is_verb_only(&words[at])).then_some(end - 1));
        found.push(Phrase { words: at..end, head, determiner });
        (at, determiner) = (end, Determiner::None);
    }
    found
}

/// Whether the word is seldom a noun.
fn is_verb_only(word: &Word) -> bool {
    let text = word.text.as_str();
    let base = text.strip_suffix('s').unwrap_or(text);
    text.ends_with("ed") && !text.ends_with("eed")
        || text.ends_with("ing") && word.stem != text && !GERUND_NOUNS.has(text)
        || [text, base].iter().any(|form| PLAIN_ENGLISH_VERBS.has(form))
}

impl Word {
    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

fn determiner_of(word: &str) -> Option<Determiner> {
    Some(match word {
        "a" | "an" | "another" | "some" | "new" => Determiner::Indefinite,
        "the" | "its" | "their" | "his" | "her" | "s" => Determiner::Definite,
        "this" | "that" => Determiner::Demonstrative,
        "my" => Determiner::Mine,
        "our" => Determiner::Ours,
        "all" | "every" | "each" | "these" | "those" | "both" => Determiner::Every,
        "which" | "what" | "any" | "many" => Determiner::Which,
        _ => return None,
    })
}

fn is_telling(word: &Word) -> bool {
    !FILLERS.has(&word.text)
        && !QUESTION_OPENINGS.has(&word.text)
        && !QUOTE_OPENINGS.has(&word.text)
}

fn is_adverb(word: &str) -> bool {
    word.len() > 5 && word.ends_with("ly") && !word.ends_with("ply")
}

/// The length of the table's longest phrase that `words` open with.
fn phrase(words: &[Word], table: &Table) -> Option<usize> {
    const LONGEST: usize = 5;
    let (mut joined, mut found) = (String::new(), None);
    for (word, length) in words.iter().zip(1..=LONGEST) {
        joined.push_str(&word.text);
        found = table.has(&joined).then_some(length).or(found);
        joined.push('_');
    }
    found
}

fn split(query: &str) -> Vec<Word> {
    let query: String = query.chars().take(MOST_CHARS).collect();
    let (mut words, mut opens_clause, mut in_quotes) = (Vec::new(), true, false);
    for piece in query.split_whitespace() {
        in_quotes |= piece.starts_with(['"', '\'', '“', '‘']) && !words.is_empty();
        let kind = kind_of_value(piece);
        let is_capitalized = !opens_clause
            && piece.starts_with(char::is_uppercase)
            && piece.chars().nth(1).is_some_and(char::is_lowercase);
        // The hyphen of "re-run" parts no words.
        let whole =
            piece.strip_prefix("re-").or(piece.strip_prefix("Re-")).map(|verb| format!("re{verb}"));
        let texts = kind.map_or_else(
            || text::words(whole.as_deref().unwrap_or(piece)),
            |kind| vec![kind.into()],
        );
        for text in texts.into_iter().take(MOST_WORDS - words.len()) {
            words.push(Word {
                opens_clause: std::mem::take(&mut opens_clause) || CLAUSE_OPENINGS.has(&text),
                stem: stem(&text),
                role: None,
                determiner: Determiner::None,
                is_value: kind.is_some_and(|kind| ["ticket", "id", "repository"].contains(&kind))
                    || piece.starts_with('#'),
                is_capitalized,
                in_quotes,
                text,
            });
        }
        let bare = piece.trim_end_matches(['.', ',', ';', ':', '?', '!']);
        opens_clause |= bare.len() < piece.len() && !in_quotes;
        in_quotes &= !bare.ends_with(['"', '\'', '”', '’']);
    }
    words
}

/// A word for a value whose form shows what it is.
fn kind_of_value(piece: &str) -> Option<&'static str> {
    let piece = piece.strip_suffix("'s").unwrap_or(piece);
    let piece = piece.trim_end_matches(|c: char| c != '%' && c.is_ascii_punctuation());
    let is_key = |(team, number): (&str, &str)| {
        team.chars().all(|c| c.is_ascii_uppercase()) && number.parse::<u32>().is_ok()
    };
    let has = |test: fn(&char) -> bool| piece.chars().filter(test).count();
    let (digits, letters) = (has(char::is_ascii_digit), has(char::is_ascii_alphabetic));
    let (dots, slashes) = (piece.matches('.').count(), piece.matches('/').count());
    let extension = piece.rsplit_once('.').map_or("", |(_, extension)| extension);
    match piece {
        "+1" => Some("upvote"),
        _ if piece.contains("://") => Some("url"),
        _ if piece.starts_with('@') => Some("user"),
        _ if piece.contains('@') => Some("email"),
        _ if piece.ends_with('%') => Some("percent"),
        _ if piece.starts_with(['$', '€', '£']) => Some("amount"),
        _ if piece.split_once('-').is_some_and(is_key) => Some("ticket"),
        _ if piece.starts_with('/') && letters > 0 => Some("path"),
        _ if dots == 3 && letters == 0 => Some("ip"),
        _ if dots > 0 && digits > 1 && (dots == 2 && letters == 0 || piece.starts_with('v')) => {
            Some("version")
        }
        _ if FILE_EXTENSIONS.has(extension) && slashes != 1 => Some("file"),
        _ if DOMAIN_ENDINGS.has(extension) => Some("domain"),
        _ if slashes == 1 && letters > 4 => Some("repository"),
        _ if digits > 1 && letters > 1 && piece.len() > 5 && !piece.contains('-') => Some("id"),
        _ => None,
    }
}
