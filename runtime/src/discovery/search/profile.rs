//! What a tool does and what it acts on, from its name and its plan.

use graphql_mcp_planner::{RootKind, ToolPlan};

use super::grammar::*;
use super::text::is_plural;
use super::weights::{Axis, Number, axis};

/// Later words of a name count as words of its description.
pub(super) const MOST_NAME_WORDS: usize = 12;

axis! {
    /// A tool has several of these.
    Trait {
        Write,
        /// A read of a list.
        Many,
        /// A read of one record, which it needs to be told.
        Keyed,
        Stream,
        Create,
        /// Puts a thing into another or takes it out.
        Link,
        Update,
        Delete,
        /// Ends something without deleting it.
        End,
        /// Reverses another write.
        Undo,
        /// A write with a verb of its own.
        Special,
        /// A write to many records.
        Batch,
        /// It is about the caller.
        Personal,
        /// A read that searches.
        Search,
        /// Every tool has this one.
        Any,
    }
}

axis! {
    /// The broad kind of a tool. An input's name says more of an update than of a read.
    Side { Read, Create, Update, OtherWrite, }
}

axis! {
    /// What a word is to its name.
    Part {
        Filler,
        /// Says no more than create, update or delete.
        PlainVerb,
        Verb,
        /// What the tool acts on: `line` in `orderLineDelete`.
        Subject,
        /// What other tools act on: `order` there.
        Owner,
        Modifier,
        /// It follows a preposition.
        Qualifier,
    }
}

axis! {
    /// What tells how often a tool is wanted. Counts are taken as logarithms.
    Prior {
        Constant,
        /// How many tools speak of what it acts on.
        Mentions,
        Inputs,
        Fields,
        /// Its summary calls it internal or deprecated.
        Discouraged,
    }
}

pub(super) struct NameWord {
    pub part: Part,
    /// Whether it marks a special case, such as `import`.
    pub is_sideline: bool,
    /// For each word of the name, how seldom that one comes with this one, from 0 to 1.
    pub surprise: Vec<f32>,
}

/// What ranking knows of a tool beside its terms.
pub(super) struct Profile {
    /// The words of its name run together.
    pub joined: String,
    pub name: Vec<NameWord>,
    pub traits: Vec<Trait>,
    pub side: Side,
    pub priors: [f32; Prior::ALL.len()],
}

impl Profile {
    /// What needs the other tools is left for the index to fill in.
    pub fn new(tool: &ToolPlan, whole_name: &[String]) -> Self {
        let name = match whole_name {
            // `usersOrError` is about users.
            [name @ .., or, error] if or == "or" && error == "error" => name,
            name => name,
        };
        let name = &name[..name.len().min(MOST_NAME_WORDS)];
        let verb = verb(name).filter(|_| !tool.hints.read_only);
        let mut traits = match tool.hints.read_only {
            true => read_traits(tool, name),
            false => write_traits(tool, name, verb),
        };
        if name.iter().any(|word| PERSONAL_NAMES.has(word)) {
            traits.push(Trait::Personal);
        }
        traits.push(Trait::Any);
        let word = |(part, word): (_, &String)| NameWord {
            part,
            is_sideline: SIDELINES.has(word),
            surprise: Vec::new(),
        };
        Self {
            joined: whole_name.concat(),
            name: parts(name, verb).into_iter().zip(name).map(word).collect(),
            side: match traits[..] {
                [Trait::Write, Trait::Create, ..] => Side::Create,
                [Trait::Write, Trait::Update, ..] => Side::Update,
                [Trait::Write, ..] => Side::OtherWrite,
                _ => Side::Read,
            },
            traits,
            priors: Prior::ALL.map(|prior| f32::from(prior == Prior::Constant)),
        }
    }

    /// The sum of the cells of its traits, in a row that has a cell for each.
    pub fn fit<N: Number>(&self, row: &[N]) -> N {
        self.traits.iter().fold(0.0.into(), |sum, one| sum + row[one.position()])
    }
}

/// Which word of a write's name is its verb.
fn verb(name: &[String]) -> Option<usize> {
    let rank = |at: usize| {
        let word = name[at].as_str();
        match () {
            () if at == 0 && (is_plain_name(word) || NAME_VERBS.has(word)) => Some(0),
            // `update` is a noun in `statusUpdateCreate`.
            () if UPDATING_NAMES.has(word) => Some(2),
            () if is_plain_name(word) => Some(1),
            () if NAME_VERBS.has(word) || is_undoing(word) => {
                Some(if at + 1 == name.len() { 1 } else { 3 })
            }
            () => NOUN_VERBS.has(word).then_some(4),
        }
    };
    let last_best = (0..name.len()).rev().filter_map(|at| Some((rank(at)?, at)));
    last_best.min_by_key(|&(rank, _)| rank).map(|(_, at)| at)
}

fn ends_in_plural(name: &[String]) -> bool {
    name.last().is_some_and(|word| is_plural(word) && !SIDELINES.has(word))
}

fn read_traits(tool: &ToolPlan, name: &[String]) -> Vec<Trait> {
    if tool.kind == RootKind::Subscription {
        let event = name.iter().find_map(|word| match word.as_str() {
            "added" | "created" => Some(Trait::Create),
            "changed" | "updated" => Some(Trait::Update),
            "deleted" | "removed" => Some(Trait::Delete),
            _ => None,
        });
        return [Trait::Stream].into_iter().chain(event).collect();
    }
    let subject = name.split(|word| PREPOSITIONS.has(word)).next().unwrap_or_default();
    let is_many = tool.returns_list
        || name.first().is_some_and(|word| word == "all" || word == "list")
        || ends_in_plural(subject);
    let is_keyed = tool.arguments.iter().any(|one| one.is_required() || one.name == "id");
    [
        (Trait::Many, is_many),
        (Trait::Keyed, is_keyed && !is_many),
        (Trait::Search, name.iter().any(|word| word == "search")),
    ]
    .into_iter()
    .filter_map(|(one, holds)| holds.then_some(one))
    .collect()
}

fn write_traits(tool: &ToolPlan, name: &[String], verb: Option<usize>) -> Vec<Trait> {
    let verb = verb.map_or("", |at| name[at].as_str());
    let action = match verb {
        _ if CREATING_NAMES.has(verb) => Trait::Create,
        _ if UPDATING_NAMES.has(verb) || verb == "rename" => Trait::Update,
        _ if DELETING_NAMES.has(verb) => Trait::Delete,
        _ if ENDING_VERBS.has(verb) => Trait::End,
        _ if is_undoing(verb) => Trait::Undo,
        _ => Trait::Special,
    };
    let mut traits = vec![Trait::Write, action];
    let links = name.iter().any(|word| LINKING_NAMES.has(word));
    if links {
        traits.push(Trait::Link);
    }
    // `cancelOrders` is a batch, but `addLabels` and `updatePreferences` change one record.
    let names_many = !links && action != Trait::Update && ends_in_plural(name);
    let mut required = tool.arguments.iter().filter(|argument| argument.is_required());
    // Hasura's `insert_user` takes many users, and its `update_user` changes all that match.
    let takes_many =
        required.any(|argument| ["objects", "where"].contains(&argument.name.as_str()));
    if names_many || takes_many || name.iter().any(|word| BATCH_NAMES.has(word)) {
        traits.push(Trait::Batch);
    }
    traits
}

fn parts(name: &[String], verb: Option<usize>) -> Vec<Part> {
    let phrase = (1..name.len()).find(|&at| PREPOSITIONS.has(&name[at])).unwrap_or(name.len());
    let part = |(at, word): (usize, &String)| match word.as_str() {
        word if verb == Some(at) && is_plain_name(word) => Part::PlainVerb,
        _ if verb == Some(at) => Part::Verb,
        word if NAME_FILLERS.has(word) || BATCH_NAMES.has(word) => Part::Filler,
        "list" if at == 0 => Part::Filler,
        _ if at > phrase => Part::Qualifier,
        _ => Part::Modifier,
    };
    let mut parts: Vec<_> = name.iter().enumerate().map(part).collect();
    if let Some(last) = parts[..phrase].iter_mut().rfind(|part| **part == Part::Modifier) {
        *last = Part::Subject;
    }
    parts
}
