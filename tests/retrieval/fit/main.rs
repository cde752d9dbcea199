//! Fits the weights of the tool search to labelled requests, and rewrites its two tables.
//!
//! ```text
//! cargo run --release -p fit -- FOLDER REQUESTS.tsv...
//! ```
//!
//! `FOLDER` holds `NAME.graphql` for each schema. The same inputs give the same weights.

mod descent;
mod examples;
mod guesses;
#[path = "../labelled.rs"]
mod labelled;
// The search is private to the library, and is fitted from its own source.
#[path = "../../../runtime/src/discovery/search/mod.rs"]
#[allow(dead_code)]
mod search;
mod tape;

use std::path::Path;

use search::weights::{Axis, TABLES, Trait, Weights};

const USAGE: &str = "usage: fit FOLDER REQUESTS.tsv...";
const SEARCH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../runtime/src/discovery/search");
const LABEL_WIDTH: usize = 22;

fn main() -> labelled::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (folder, files) =
        arguments.split_first().filter(|(_, files)| !files.is_empty()).ok_or(USAGE)?;
    let examples = examples::load(Path::new(folder), files)?;
    let weights = descent::fit(&examples.iter().collect::<Vec<_>>());
    std::fs::write(Path::new(SEARCH).join("weights.txt"), tables(&weights))?;
    std::fs::write(Path::new(SEARCH).join("cues.txt"), cues(&weights))?;
    println!("Fitted {} cues to {} requests.", weights.cues.len(), examples.len());
    Ok(())
}

fn tables(weights: &Weights<f32>) -> String {
    let mut cells = weights.cells.as_slice();
    let tables = TABLES.iter().map(|(name, rows, columns)| {
        let rows = rows.iter().map(|&label| {
            (label, cells.split_off(..columns.len()).expect("every table has its cells"))
        });
        table(name, columns, rows, 2)
    });
    tables.collect::<Vec<_>>().join("\n")
}

fn cues(weights: &Weights<f32>) -> String {
    let row = |(&cue, &start): (_, &usize)| (cue, &weights.cells[start..][..Trait::LABELS.len()]);
    let mut rows: Vec<_> = weights.cues.iter().map(row).collect();
    rows.sort_by_key(|(cue, _)| *cue);
    table("CUE", Trait::LABELS, rows.into_iter(), 1)
}

fn table<'a>(
    name: &str,
    columns: &[&str],
    rows: impl Iterator<Item = (&'a str, &'a [f32])>,
    decimals: usize,
) -> String {
    let line = |label: &str, cells: Vec<String>| {
        let widths = columns.iter().map(|column| column.len().max(decimals + 3));
        let cells = cells.iter().zip(widths).map(|(cell, width)| format!(" {cell:>width$}"));
        format!("{label:LABEL_WIDTH$}{}\n", cells.collect::<String>())
    };
    let number = |cell: &f32| match format!("{cell:.decimals$}") {
        text if text.parse() == Ok(0.0) => "0".into(),
        text => text,
    };
    let heading = line(&format!("# {name}"), columns.iter().map(|&column| column.into()).collect());
    let rows = rows.map(|(label, cells)| line(label, cells.iter().map(number).collect()));
    heading + &rows.collect::<String>()
}
pub fn knob(_: &str, d: f32) -> f32 {
    d
} // LAB
