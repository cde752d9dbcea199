//! How much each piece of evidence counts.
//!
//! The numbers are in `weights.txt` and `cues.txt`, which `tests/retrieval/fit` writes. This file
//! says what their rows and columns mean.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Sub};
use std::sync::LazyLock;

use super::index::Place;
pub(crate) use super::profile::Trait;
use super::profile::{Part, Prior};
use super::request::Link;
use super::sentence::{Determiner, Role};

/// What a score is computed in. The fitter brings a type that also tracks derivatives.
pub(crate) trait Number:
    Copy + From<f32> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn value(self) -> f32;

    fn max(self, other: Self) -> Self {
        if other.value() > self.value() { other } else { self }
    }

    fn min(self, other: Self) -> Self {
        if other.value() < self.value() { other } else { self }
    }

    fn times(self, factor: f32) -> Self {
        self * factor.into()
    }
}

impl Number for f32 {
    fn value(self) -> f32 {
        self
    }
}

/// An enum whose variants are the rows or columns of a table.
pub(crate) trait Axis: Copy {
    const LABELS: &[&str];
    fn position(self) -> usize;
}

macro_rules! axis {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Debug)]
        pub(crate) enum $name { $($(#[$variant_doc])* $variant,)* }

        impl super::weights::Axis for $name {
            const LABELS: &[&str] = &[$(stringify!($variant)),*];
            fn position(self) -> usize {
                self as usize
            }
        }
    };
}
pub(super) use axis;

axis! {
    /// The only column of a plain list.
    Only { Weight, }
}

axis! {
    /// What a link from a word of the request to a term is used for.
    Use { InName, Elsewhere, Covering, }
}

axis! {
    /// What a word of the request is worth, by its role.
    Worth { Flat, PerRarity, PerNameRarity, }
}

axis! {
    /// What a word of a name costs if the request lacks it.
    Cost { Flat, PerRarity, PerSurprise, InRead, IfSideline, PerMentions, }
}

axis! {
    /// Factors, which leave a score as it is at 1.
    Factor {
        /// For the synonyms of a word that the tools' names use themselves.
        Shadowed,
        /// For each word of a known phrase, on its own.
        HalfOfPhrase,
        /// For a capital in the middle of a sentence, which marks a name or a value.
        Capitalized,
        /// For a term's other places, where it is in the name too.
        BesideName,
        /// For a term that is two words of a name.
        TwoWords,
        /// For the second-best term of a word.
        SecondTerm,
        /// What is taken off a match with a word of the name that another word has matched.
        Repeated,
        /// How much of the best match's score divides all matches, so that a long request does not
        /// drown its cues.
        Normalizing,
    }
}

axis! {
    /// Terms of a score.
    Bonus {
        /// For the share of the name that the request has.
        NameCovered,
        /// For having the name's least certain word.
        WholeName,
        /// For a tool that has both the request's verb and its object.
        VerbAndObject,
        /// For a tool that has both the request's object and the thing that it belongs to.
        ObjectAndOwner,
    }
}

axis! {
    /// How the request speaks of a tool's subject.
    Mention { Object, Antecedent, Other, Singular, Plural, Verb, Implied, }
}

pub(crate) struct Table<Row, Column>(usize, PhantomData<(Row, Column)>);

/// The name of a table, and the labels of its rows and columns.
pub(crate) type Outline = (&'static str, &'static [&'static str], &'static [&'static str]);

macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident[$row:ty, $column:ty];)*) => {
        pub(crate) const TABLES: &[Outline] =
            &[$((stringify!($name), <$row>::LABELS, <$column>::LABELS)),*];
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($name),* }
        $($(#[$doc])*
        pub(super) const $name: Table<$row, $column> =
            Table(start(Order::$name as usize), PhantomData);)*
    };
}

tables! {
    /// How surely a word stands for a term.
    LINK[Link, Use];
    WORTH[Role, Worth];
    /// How much a term counts in each place of a tool, for reads and for writes.
    PLACE[Place, Side];
    /// What a word's role adds to that.
    ROLE_PLACE[Role, Place];
    /// The same two, for the parts of a name.
    PART[Part, Side];
    ROLE_PART[Role, Part];
    MISSING[Part, Cost];
    /// Which traits suit the way in which the request speaks of the tool's subject.
    MENTION[Mention, Trait];
    OBJECT_DETERMINER[Determiner, Trait];
    OTHER_DETERMINER[Determiner, Trait];
    /// What a tool has before any request.
    PRIOR[Prior, Trait];
    FACTOR[Factor, Only];
    BONUS[Bonus, Only];
}

axis! {
    Side { Read, Create, Update, OtherWrite, }
}

/// How many cells come before this table.
const fn start(table: usize) -> usize {
    if table == 0 {
        0
    } else {
        start(table - 1) + TABLES[table - 1].1.len() * TABLES[table - 1].2.len()
    }
}

pub(crate) struct Weights<'a, N> {
    /// The tables row by row, then a row for each cue with a cell for each [`Trait`].
    pub cells: Vec<N>,
    /// Where the row of each cue starts.
    pub cues: HashMap<&'a str, usize>,
}

pub(crate) static FITTED: LazyLock<Weights<f32>> =
    LazyLock::new(|| Weights::parse(include_str!("weights.txt"), include_str!("cues.txt")));

impl<'a> Weights<'a, f32> {
    /// A row is a label and then its numbers. `#` opens a heading.
    pub fn parse(tables: &str, cues: &'a str) -> Self {
        let mut weights = Self { cells: Vec::new(), cues: HashMap::new() };
        weights.cells.extend(rows(tables).flat_map(|(_, numbers)| numbers));
        for (cue, numbers) in rows(cues) {
            weights.cues.insert(cue, weights.cells.len());
            weights.cells.extend(numbers);
        }
        weights
    }
}

fn rows(text: &str) -> impl Iterator<Item = (&str, impl Iterator<Item = f32>)> {
    text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
        let mut cells = line.split_ascii_whitespace();
        Some((cells.next()?, cells.map(|cell| cell.parse().expect("the fitter writes numbers"))))
    })
}

impl<N: Number> Weights<'_, N> {
    pub(super) fn row<R: Axis, C: Axis>(&self, table: Table<R, C>, row: R) -> &[N] {
        &self.cells[table.0 + row.position() * C::LABELS.len()..][..C::LABELS.len()]
    }

    pub(super) fn get<R: Axis, C: Axis>(&self, table: Table<R, C>, row: R, column: C) -> N {
        self.row(table, row)[column.position()]
    }

    pub(super) fn factor(&self, factor: Factor) -> N {
        self.get(FACTOR, factor, Only::Weight)
    }

    pub(super) fn bonus(&self, bonus: Bonus) -> N {
        self.get(BONUS, bonus, Only::Weight)
    }

    pub(super) fn cue(&self, cue: &str) -> Option<&[N]> {
        Some(&self.cells[*self.cues.get(cue)?..][..Trait::LABELS.len()])
    }
}
