//! How much each piece of evidence counts.
//!
//! The numbers are in `fitted/`, which `tests/retrieval/fit` writes. This file says what their
//! rows and columns mean.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::{Add, Mul, Sub};
use std::sync::{Arc, LazyLock};

use super::index::Place;
pub(super) use super::profile::Prior;
pub(crate) use super::profile::Trait;
use super::profile::{Part, Side};
use super::request::Link;
use super::sentence::{Determiner, Role};

/// What a score is computed in. The fitter brings a type that also tracks derivatives.
pub(crate) trait Number:
    Copy + From<f32> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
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

        impl $name {
            #[allow(dead_code)]
            pub const ALL: [Self; Self::LABELS.len()] = [$(Self::$variant),*];
        }

        impl Axis for $name {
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
    /// A term scores in a name or elsewhere, and covers a word of a name that would cost if missing.
    Use { InName, Elsewhere, Covering, }
}

axis! {
    Worth { Flat, PerRarity, }
}

axis! {
    Cost { Flat, PerSurprise, InRead, IfSideline, }
}

axis! {
    /// Single numbers, each of which scales one part of a score.
    Factor {
        /// For the synonyms of a word that the tools' names use themselves.
        Shadowed,
        /// For each word of a known phrase, on its own.
        HalfOfPhrase,
        /// For a term's other places, where it is in the name too.
        BesideName,
        /// For the second-best term of a word.
        SecondTerm,
        /// What is taken off a match with a word of the name that another word has matched.
        Repeated,
        /// For having both the request's object and what that belongs to.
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
    /// What a word of the request is worth.
    WORTH[Role, Worth];
    /// How much a term counts in each other place of a tool.
    PLACE[Place, Side];
    /// What a word's role adds to that.
    ROLE_PLACE[Role, Place];
    /// How much a term counts in each part of a name.
    PART[Part, Side];
    /// What a word of a name costs if the request lacks it.
    MISSING[Part, Cost];
    /// Which traits suit the way in which the request speaks of the tool's subject.
    MENTION[Mention, Trait];
    /// And which suit its determiner, where it is the request's object and where it is not.
    OBJECT_DETERMINER[Determiner, Trait];
    OTHER_DETERMINER[Determiner, Trait];
    /// What a tool has before any request.
    PRIOR[Prior, Trait];
    FACTOR[Factor, Only];
}

/// How many cells come before this table.
const fn start(table: usize) -> usize {
    if table == 0 {
        0
    } else {
        start(table - 1) + TABLES[table - 1].1.len() * TABLES[table - 1].2.len()
    }
}

pub(crate) type Labelled<'a> = Arc<HashMap<&'a str, usize>>;

pub(crate) struct Weights<'a, N> {
    /// The tables row by row, and then the labelled rows.
    pub cells: Vec<N>,
    /// Where each labelled row starts. That of a cue has a cell for each [`Trait`]. That of an
    /// entry of the thesaurus has one: the factor for its sureness.
    pub labelled: Labelled<'a>,
}

pub(crate) static FITTED: LazyLock<Weights<f32>> = LazyLock::new(|| {
    let tables = rows(include_str!("fitted/tables.txt"));
    let mut cells: Vec<_> = tables.flat_map(|(_, numbers)| numbers).collect();
    let mut labelled = HashMap::new();
    for (label, numbers) in
        rows(include_str!("fitted/cues.txt")).chain(rows(include_str!("fitted/links.txt")))
    {
        labelled.insert(label, cells.len());
        cells.extend(numbers);
    }
    Weights { cells, labelled: labelled.into() }
});

/// A row is a label and then its numbers. `#` opens a heading.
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

    pub(super) fn cue(&self, cue: &str) -> Option<&[N]> {
        Some(&self.cells[*self.labelled.get(cue)?..][..Trait::LABELS.len()])
    }

    pub(super) fn link(&self, label: &str) -> Option<N> {
        Some(self.cells[*self.labelled.get(label)?])
    }
}

#[test]
fn the_fitted_files_have_the_shape_of_the_tables() {
    let shape = |text| rows(text).map(|(label, cells)| (label, cells.count())).collect::<Vec<_>>();
    let expected =
        TABLES.iter().flat_map(|(_, rows, columns)| rows.iter().map(|&row| (row, columns.len())));
    assert_eq!(
        shape(include_str!("fitted/tables.txt")),
        expected.collect::<Vec<_>>(),
        "run the fitter"
    );
    for (cue, width) in shape(include_str!("fitted/cues.txt")) {
        assert_eq!(width, Trait::ALL.len(), "{cue}");
    }
    // A change to the thesaurus or to the stemmer would leave factors that nothing reads.
    for (label, width) in shape(include_str!("fitted/links.txt")) {
        let (from, _) = label.split_once('>').unwrap();
        let mut entries =
            super::thesaurus::as_noun(from).iter().chain(super::thesaurus::as_verb(from));
        assert!(width == 1 && entries.any(|entry| entry.label == label), "{label}: run the fitter");
    }
}
