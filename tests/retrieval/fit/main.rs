//! Fits the weights of the tool search to labelled requests, and rewrites its `fitted` folder.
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
const FITTED: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../../runtime/src/discovery/search/fitted");
const LABEL_WIDTH: usize = 26;

fn main() -> labelled::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (folder, files) =
        arguments.split_first().filter(|(_, files)| !files.is_empty()).ok_or(USAGE)?;
    let examples = examples::load(Path::new(folder), files)?;
    let weights = descent::fit(&examples);
    let mut labelled: Vec<_> = weights.labelled.iter().map(|(&label, &at)| (label, at)).collect();
    labelled.sort_unstable();
    let (links, cues): (Vec<_>, Vec<_>) =
        labelled.iter().partition(|(label, _)| label.contains('>'));
    let cues = cues.iter().map(|&(cue, at)| (cue, &weights.cells[at..at + Trait::LABELS.len()]));
    let cues = cues.filter(|(_, row)| row.iter().any(|cell| cell.abs() >= 0.05));
    let links = links.iter().map(|&(link, at)| (link, &weights.cells[at..=at]));
    let links = links.filter(|(_, factor)| (factor[0] - 1.0).abs() >= 0.05);
    let write = |file, text| std::fs::write(Path::new(FITTED).join(file), text);
    write("tables.txt", tables(&weights))?;
    write("cues.txt", table("CUE", Trait::LABELS, cues, 1))?;
    write("links.txt", table("STEM>STEM", &["Factor"], links, 1))?;
    println!("Fitted the weights to {} requests.", examples.len());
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
