//! Numbers that record how they were computed, so that the search's own scoring code gives the
//! slope of a score with respect to every weight.

use std::cell::RefCell;
use std::ops::{Add, Mul, Sub};

use crate::search::weights::Number;

/// The slot of every constant. What is added to it is never read.
const CONSTANT: u32 = 0;

thread_local! {
    /// For each slot, the slots that it was computed from, and its slope with respect to each.
    static TAPE: RefCell<Vec<[(u32, f32); 2]>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy)]
pub struct Traced {
    value: f32,
    slot: u32,
}

/// Starts a tape with these variables.
pub fn variables(values: &[f32]) -> Vec<Traced> {
    TAPE.set(vec![[(CONSTANT, 0.0); 2]; values.len() + 1]);
    values.iter().zip(1..).map(|(&value, slot)| Traced { value, slot }).collect()
}

/// Adds the slope of a weighted sum of results to that of each variable, and rewinds the tape.
pub fn add_slopes(results: impl Iterator<Item = (Traced, f32)>, of_variables: &mut [f32]) {
    TAPE.with_borrow_mut(|tape| {
        let mut slopes = vec![0.0; tape.len()];
        results.for_each(|(result, weight)| slopes[result.slot as usize] += weight);
        while tape.len() > of_variables.len() + 1 {
            let slope = slopes[tape.len() - 1];
            for (source, step) in tape.pop().into_iter().flatten() {
                slopes[source as usize] += slope * step;
            }
        }
        of_variables.iter_mut().zip(&slopes[1..]).for_each(|(sum, slope)| *sum += slope);
    });
}

fn record(value: f32, sources: [(u32, f32); 2]) -> Traced {
    if sources.iter().all(|(slot, _)| *slot == CONSTANT) {
        return value.into();
    }
    TAPE.with_borrow_mut(|tape| {
        tape.push(sources);
        Traced { value, slot: tape.len() as u32 - 1 }
    })
}

impl From<f32> for Traced {
    fn from(value: f32) -> Self {
        Self { value, slot: CONSTANT }
    }
}

impl Number for Traced {
    fn value(self) -> f32 {
        self.value
    }
}

macro_rules! operators {
    ($($trait:ident::$method:ident: |$a:ident, $b:ident| $slopes:expr;)*) => {$(
        impl $trait for Traced {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.value, other.value);
                let (left, right) = $slopes;
                record($a.$method($b), [(self.slot, left), (other.slot, right)])
            }
        }
    )*};
}

operators! {
    Add::add: |a, b| (1.0, 1.0);
    Sub::sub: |a, b| (1.0, -1.0);
    Mul::mul: |a, b| (b, a);
}

#[test]
fn slopes_are_those_of_calculus_for_one_result_after_another() {
    let [x, y] = variables(&[3.0, 2.0])[..] else { unreachable!() };
    let mut slopes = [0.0; 2];
    add_slopes([(x * y - x.times(4.0) + x.min(y), 1.0)].into_iter(), &mut slopes);
    assert_eq!(slopes, [-2.0, 4.0]);
    add_slopes([(x * x, 0.5), (y, -1.0)].into_iter(), &mut slopes);
    assert_eq!(slopes, [1.0, 3.0]);
}
