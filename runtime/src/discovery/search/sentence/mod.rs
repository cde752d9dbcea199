//! The grammar of a request: what each word is to the whole.
//!
//! The parse is rough, and often wrong. That is tolerable, since it only shifts weights.

mod clause;
mod cues;
mod phrase;
#[cfg(test)]
mod tests;
mod word;

pub(super) use self::clause::Mood;
use self::clause::{Clause, clauses};
use self::phrase::{Phrase, phrases};
pub(super) use self::word::Word;
use super::grammar::*;
use super::weights::{Axis, axis};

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
        /// The user, whom "my" implies.
        Speaker,
        /// An item or a member, which "add … to" implies.
        Contents,
    }
}

axis! {
    Determiner { None, Indefinite, Definite, Demonstrative, Mine, Ours, Every, Which, }
}

pub(super) struct Sentence {
    pub words: Vec<Word>,
    pub clauses: Vec<Clause>,
    /// Whether it turns an action into its opposite, anywhere.
    pub has_negation: bool,
    pub mentions_speaker: bool,
}

impl Sentence {
    pub fn parse(query: &str) -> Self {
        let mut words = word::split(query);
        let clauses = clauses(&words);
        clauses.iter().for_each(|clause| give_roles(clause, &mut words));
        if !words.iter().any(|word| word.role == Some(Role::Object)) {
            let asides = clauses.iter().filter(|clause| !clause.is_main);
            let mut phrases = asides.flat_map(|clause| phrases(&words, clause.words.clone()));
            let first = phrases.find(|phrase| phrase.determiner != Determiner::None);
            if let Some(head) = first.and_then(|phrase| phrase.head) {
                words[head].role = Some(Role::Antecedent);
            }
        }
        let has_negation = mentions(&words, &NEGATIONS);
        let mentions_speaker = mentions(&words, &FIRST_PERSON);
        Self { words, clauses, has_negation, mentions_speaker }
    }
}

/// Whether the words have one of the table's phrases.
fn mentions(words: &[Word], table: &Table) -> bool {
    (0..words.len()).any(|at| word::opening(&words[at..], table).is_some())
}

fn give_roles(clause: &Clause, words: &mut [Word]) {
    let mut rest = clause.words.clone();
    let first = &mut words[rest.start];
    first.role = match clause.verb.as_str() {
        "" if clause.mood == Mood::Question && !first.is_in(&FILLERS) => Some(Role::QuestionWord),
        "" => None,
        _ if !clause.is_main => Some(Role::Aside),
        verb if is_plain_verb(verb) => Some(Role::PlainVerb),
        verb if is_everyday_verb(verb) => Some(Role::EverydayVerb),
        _ => Some(Role::Verb),
    };
    rest.start += usize::from(!clause.verb.is_empty());

    let remark = (!clause.is_main).then_some(Role::Aside);
    let mut reader = Reader { clause, at: rest.start, has_object: false, remark };
    for phrase in phrases(words, rest) {
        let (of_head, of_modifiers) = reader.roles(&phrase, words);
        for at in phrase.words {
            words[at].determiner = phrase.determiner;
            words[at].role = Some(match phrase.head {
                Some(head) if at == head => of_head,
                Some(head) if at < head => of_modifiers,
                None if of_head != Role::Quoted => Role::Predicate,
                _ if matches!(of_head, Role::Aside | Role::Quoted) => of_head,
                _ => Role::Complement,
            });
        }
    }
    if let Some(particle) = clause.particle.filter(|&at| words[at].is_in(&PARTICLES)) {
        words[particle].role = None;
    }
}

/// Goes through a clause, phrase by phrase.
struct Reader<'a> {
    clause: &'a Clause,
    at: usize,
    has_object: bool,
    /// The role of all further words, once the clause has turned to something else.
    remark: Option<Role>,
}

impl Reader<'_> {
    /// The roles of the phrase's head and of the words before that.
    fn roles(&mut self, phrase: &Phrase, words: &[Word]) -> (Role, Role) {
        let preposition = self.read_up_to(phrase, words);
        self.at = phrase.words.end;
        let is_possessor = words.get(phrase.words.end).is_some_and(|next| next.text == "s");
        // "Look at the order" has its object after a preposition.
        let may_lead_to_object =
            |text| text == "of" || self.clause.mood != Mood::Command && !PLACES.has(text);
        match (self.remark, preposition) {
            _ if words[phrase.words.start].is_quoted => (Role::Quoted, Role::Quoted),
            (Some(role), _) => (role, role),
            _ if is_possessor => (Role::Owner, Role::Modifier),
            _ if !self.has_object && preposition.is_none_or(may_lead_to_object) => {
                self.has_object = phrase.head.is_some();
                (Role::Object, Role::ObjectModifier)
            }
            (_, None) if phrase.determiner == Determiner::None => {
                (Role::Complement, Role::Complement)
            }
            (_, None | Some("of")) => (Role::Owner, Role::Modifier),
            (_, Some(text)) if PLACES.has(text) => (Role::Target, Role::Modifier),
            _ => (Role::Adjunct, Role::Modifier),
        }
    }

    /// Reads the fillers before the phrase, and returns its preposition.
    fn read_up_to<'w>(&mut self, phrase: &Phrase, words: &'w [Word]) -> Option<&'w str> {
        let mut preposition = None;
        for (word, at) in words[self.at..phrase.words.start].iter().zip(self.at..) {
            let is_determiner = at + 1 == phrase.words.start && phrase.head.is_some();
            let opens_aside = word.is_in(&ASIDE_OPENINGS) || word.text == "that" && !is_determiner;
            if self.has_object && word.is_in(&QUOTE_OPENINGS) {
                self.remark = Some(Role::Quoted);
            } else if self.has_object && opens_aside {
                self.remark.get_or_insert(Role::Aside);
            } else if word.is_in(&OBJECT_PRONOUNS) && !is_determiner {
                // "Note that the order is late" has no pronoun.
                let is_conjunction = word.text == "that" && !words[at + 1].is_in(&PLACES);
                self.has_object |= self.clause.mood == Mood::Command && !is_conjunction;
            } else if word.text == "of" && matches!(preposition, Some("out" | "off")) {
                continue;
            } else if word.is_in(&PLACES) || word.is_in(&PREPOSITIONS) {
                let is_particle = self.clause.particle == Some(at) && !self.has_object;
                preposition = (!is_particle).then_some(word.text.as_str());
            }
        }
        preposition
    }
}
