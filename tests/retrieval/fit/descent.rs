//! Finds the weights under which the labelled tools are most likely, by a softmax over scores.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::examples::Example;
use crate::guesses::{self, Guess};
use crate::search::weights::{Labelled, Number, TABLES, Trait, Weights};
use crate::tape::{self, Traced};

const EPOCHS: usize = 12;
const BATCH: usize = 32;
const FIRST_RATE: f32 = 0.03;
/// Only a request's best tools take part in a step. The rest have next to no probability.
const RIVALS: usize = 24;
/// A cue that fewer requests have gets no row.
const LEAST_USES: usize = 15;
/// The share of steps made without the factors of links, as an API in other words meets the search.
const UNFAMILIAR: f32 = 0.4;
/// No match of words reaches some labels. Below this probability, a label bends the weights less.
const HOPELESS: f32 = 0.002;

pub fn fit(examples: &[Example]) -> Weights<'_, f32> {
    let (guesses, [cues, all]) = rows(examples);
    let mut cells: Vec<_> = guesses.iter().map(|guess| guess.value).collect();
    let mut moments = vec![(0.0_f32, 0.0_f32); cells.len()];
    let (mut order, mut random) = (Vec::from_iter(examples), fastrand::Rng::with_seed(1));
    let (mut step, steps) = (0.0, (EPOCHS * order.len().div_ceil(BATCH)) as f32);
    for _ in 0..EPOCHS {
        random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            step += 1.0;
            let labelled = Arc::clone(if random.f32() < UNFAMILIAR { &cues } else { &all });
            let slopes = slopes(batch, &Weights { cells: cells.clone(), labelled });
            let share = batch.len() as f32 / examples.len() as f32;
            // Adam, at a rate that falls to zero.
            for (at, (mean, square)) in moments.iter_mut().enumerate() {
                let (cell, guess) = (&mut cells[at], guesses[at]);
                let slope = slopes[at] + share * guess.spring * (*cell - guess.value);
                *mean += 0.1 * (slope - *mean);
                *square += (slope * slope - *square) * f32::max(1.0 / step, 0.002);
                let stride = FIRST_RATE * (1.0 - step / steps) / (square.sqrt() + 0.02);
                *cell -= stride * *mean;
                let friction = stride * share * guess.friction;
                *cell -= (*cell - guess.value).clamp(-friction, friction);
            }
        }
    }
    Weights { cells, labelled: all }
}

/// A guess for every cell, and where the labelled rows start: those of the cues, and all.
fn rows(examples: &[Example]) -> (Vec<Guess>, [Labelled<'_>; 2]) {
    let mut guesses = Vec::new();
    for (table, rows, columns) in TABLES {
        for row in *rows {
            guesses.extend(columns.iter().map(|column| guesses::of_cell(table, row, column)));
        }
    }
    let mut uses = BTreeMap::<&str, usize>::new();
    for cue in examples.iter().flat_map(|example| &example.request.cues) {
        *uses.entry(cue).or_default() += 1;
    }
    let mut cues = HashMap::new();
    for (cue, _) in uses.into_iter().filter(|(_, count)| *count >= LEAST_USES) {
        cues.insert(cue, guesses.len());
        guesses.extend(Trait::ALL.map(|_| guesses::CUE));
    }
    let mut all = cues.clone();
    for link in examples.iter().flat_map(|example| example.request.links()) {
        all.entry(link).or_insert_with(|| {
            guesses.push(guesses::LINK);
            guesses.len() - 1
        });
    }
    (guesses, [cues, all].map(Arc::new))
}

/// The slope of the batch's loss with respect to each weight.
fn slopes(batch: &[&Example], weights: &Weights<f32>) -> Vec<f32> {
    let cells = tape::variables(&weights.cells);
    let traced = Weights { cells, labelled: weights.labelled.clone() };
    let mut slopes = vec![0.0; weights.cells.len()];
    for Example { index, request, right } in batch {
        let mut ranked = index.scores(request, weights, |_| true);
        if !ranked.iter().any(|(tool, _)| right.contains(tool)) {
            continue;
        }
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rivals: Vec<_> = ranked.iter().take(RIVALS).map(|(tool, _)| *tool).collect();
        let is_wanted = |tool| rivals.contains(&tool) || right.contains(&tool);
        let scores = index.scores(request, &traced, is_wanted);

        let odds = |score: Traced| (score.value() - ranked[0].1).exp().max(1e-30);
        let odds_if_right = |tool, score| if right.contains(&tool) { odds(score) } else { 0.0 };
        let of_all: f32 = scores.iter().map(|&(_, score)| odds(score)).sum();
        let of_right: f32 = scores.iter().map(|&(tool, score)| odds_if_right(tool, score)).sum();
        let trust = of_right / (of_right + HOPELESS * of_all);
        let excess = |tool, score| odds(score) / of_all - odds_if_right(tool, score) / of_right;
        let results = scores.iter().map(|&(tool, score)| (score, trust * excess(tool, score)));
        tape::add_slopes(results, &mut slopes);
    }
    slopes
}
