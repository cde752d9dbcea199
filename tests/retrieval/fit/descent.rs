//! Finds the weights under which the labelled tools are most likely, by a softmax over scores.

use std::collections::BTreeMap;

use crate::examples::Example;
use crate::guesses::guess;
use crate::search::weights::{Axis, Number, TABLES, Trait, Weights};
use crate::tape;

const BATCH: usize = 32;
/// Only a request's best-scoring tools take part in a step. The rest have next to no probability.
const RIVALS: usize = 24;

pub fn fit<'a>(examples: &[&'a Example]) -> Weights<'a, f32> {
    let (mut weights, pulls) = start(examples);
    let starts = weights.cells.clone();
    let first_cue = weights.cues.values().copied().min().unwrap_or(starts.len());
    let epochs = crate::knob("EP", 12.0) as usize;
    let (rate0, l1) = (crate::knob("LR", 0.02), crate::knob("L1", 0.1));
    let mut moments = vec![(0.0_f32, 0.0_f32); starts.len()];
    let (mut order, mut random) =
        (examples.to_vec(), fastrand::Rng::with_seed(crate::knob("SEED", 1.0) as u64));
    let steps = epochs * order.len().div_ceil(BATCH);
    let mut step = 0;
    for _ in 0..epochs {
        random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            step += 1;
            let slopes = slopes(batch, &weights);
            let share = batch.len() as f32 / examples.len() as f32;
            let rate = rate0 * (1.0 - step as f32 / steps as f32);
            // Adam, with the pulls as part of the loss.
            for (at, (mean, square)) in moments.iter_mut().enumerate() {
                let cell = &mut weights.cells[at];
                let slope = slopes[at] + share * pulls[at] * (*cell - starts[at]);
                *mean += 0.1 * (slope - *mean);
                *square += (slope * slope - *square) * (1.0 / step as f32).max(0.002);
                let stride = rate / (square.sqrt() + 0.02);
                *cell -= stride * *mean;
                if at >= first_cue {
                    *cell -= cell.clamp(-stride * share * l1, stride * share * l1);
                }
            }
        }
    }
    weights
}

/// The guesses and their pulls, with a row for each cue that enough requests have.
fn start<'a>(examples: &[&'a Example]) -> (Weights<'a, f32>, Vec<f32>) {
    let mut cells = Vec::new();
    for (table, rows, columns) in TABLES {
        for row in *rows {
            cells.extend(columns.iter().map(|column| guess(table, row, column)));
        }
    }
    let mut counts = BTreeMap::<&str, usize>::new();
    for cue in examples.iter().flat_map(|example| &example.request.cues) {
        *counts.entry(cue).or_default() += 1;
    }
    let mut cues = std::collections::HashMap::new();
    for (cue, _) in
        counts.into_iter().filter(|(_, count)| *count >= crate::knob("MC", 8.0) as usize)
    {
        cues.insert(cue, cells.len());
        cells.extend(Trait::LABELS.iter().map(|_| (0.0, crate::knob("CU", 1.0))));
    }
    let (cells, pulls) = cells.into_iter().unzip();
    (Weights { cells, cues }, pulls)
}

/// The slope of the batch's loss with respect to each weight.
fn slopes(batch: &[&Example], weights: &Weights<f32>) -> Vec<f32> {
    let traced = Weights { cells: tape::variables(&weights.cells), cues: weights.cues.clone() };
    let mut slopes = vec![0.0; weights.cells.len()];
    for example in batch {
        let ranked = example.ranked(weights);
        if !ranked.iter().any(|(tool, _)| example.is_right(*tool)) {
            continue;
        }
        let mut is_rival = vec![false; example.api.fields.len()];
        ranked.iter().take(RIVALS).for_each(|(tool, _)| is_rival[*tool] = true);
        let is_wanted = |tool| is_rival[tool] || example.is_right(tool);
        let scores = example.api.index.scores(&example.request, &traced, is_wanted);
        let odds = |score: tape::Traced| (score.value() - ranked[0].1).exp().max(1e-30);
        let all: f32 = scores.iter().map(|(_, score)| odds(*score)).sum();
        let right = scores.iter().filter(|(tool, _)| example.is_right(*tool));
        let right: f32 = right.map(|(_, score)| odds(*score)).sum();
        // Some labels are out of any word match's reach. They should not bend the weights.
        let trust = right / (right + crate::knob("NO", 0.002) * all);
        let results = scores.iter().map(|&(tool, score)| {
            let wanted = if example.is_right(tool) { odds(score) / right } else { 0.0 };
            (score, trust * (odds(score) / all - wanted))
        });
        tape::add_slopes(results, &mut slopes);
    }
    slopes
}
