//! How the record of a branch holds its traces: as a table of the arms, and one of their samples.

use bp_core::cavity::State;
use bp_core::cavity::branch::{Sample, Trace};
use bp_core::rounded;

use super::Record;
use super::table::{Layout, Table, column};
use crate::keys::Key;

/// A turning point of state evolution is placed to a millionth, by differences between its samples.
const DIGITS: usize = 11;

/// No method has this option: only the jobs of a branch record these tables.
static FLAG: Key = Key::flag("branch", "");

static ARMS: Layout = Layout {
    name: "arms",
    flag: &FLAG,
    columns: &[
        &column("from", ""),
        &column("to", ""),
        &column("growth", ""),
        &column("spacing", ""),
    ],
};
static SAMPLES: Layout = Layout {
    name: "samples",
    flag: &FLAG,
    columns: &[
        &column("arm", ""),
        &column("coordinate", ""),
        &column("x", ""),
        &column("sweeps", ""),
        &column("sensitivity", ""),
        &column("slope", ""),
        &column("order", ""),
        &column("accuracy", ""),
        &column("balanced_accuracy", ""),
        &column("confidence", ""),
        &column("excess_free_energy", ""),
    ],
};
pub static OF_BRANCHES: [&Layout; 2] = [&ARMS, &SAMPLES];

impl Record {
    pub(crate) fn of_traces(traces: &[Trace]) -> Self {
        let arm = |t: &Trace| [t.arm[0], t.arm[1], t.growth.unwrap_or(f64::NAN), t.spacing];
        let sample =
            |arm: usize, &Sample { coordinate, x, sweeps, sensitivity, slope, state }: &Sample| {
                let State {
                    order,
                    accuracy,
                    balanced_accuracy,
                    confidence,
                    excess_free_energy: f,
                    ..
                } = state;
                let slope = slope.unwrap_or(f64::NAN);
                [
                    arm as f64,
                    coordinate,
                    x,
                    sweeps,
                    sensitivity,
                    slope,
                    order,
                    accuracy,
                    balanced_accuracy,
                    confidence,
                    f,
                ]
            };
        let samples = traces
            .iter()
            .enumerate()
            .flat_map(|(k, t)| t.samples.iter().flat_map(move |s| sample(k, s)));
        Self::default()
            .with_table(Some(Table::new(
                &ARMS,
                traces.iter().flat_map(arm).map(|x| rounded(x, DIGITS)),
            )))
            .with_table(Some(Table::new(&SAMPLES, samples.map(|x| rounded(x, DIGITS)))))
    }

    pub(crate) fn traces(&self) -> Vec<Trace> {
        let rows = |layout: &Layout| self.table(layout).into_iter().flat_map(Table::rows);
        let given = |x: f64| x.is_finite().then_some(x);
        let sample = |row: &[f64]| {
            let mut state = State::default();
            [
                state.order,
                state.accuracy,
                state.balanced_accuracy,
                state.confidence,
                state.excess_free_energy,
            ] = [6, 7, 8, 9, 10].map(|k| row[k]);
            Sample {
                coordinate: row[1],
                x: row[2],
                sweeps: row[3],
                sensitivity: row[4],
                slope: given(row[5]),
                state,
            }
        };
        let trace = |(arm, row): (usize, &[f64])| Trace {
            arm: [row[0], row[1]],
            growth: given(row[2]),
            spacing: row[3],
            samples: rows(&SAMPLES).filter(|row| row[0] == arm as f64).map(sample).collect(),
        };
        rows(&ARMS).enumerate().map(trace).collect()
    }
}
