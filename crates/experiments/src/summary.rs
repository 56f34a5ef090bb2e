//! The statistics of each case's runs.

use crate::journal::Records;
use crate::record::Record;
use crate::sweep::Case;
use crate::table::{Layout, Table};

/// A case and its finished runs, by replicate.
pub struct Row<'a> {
    pub case: &'a Case<'a>,
    pub runs: Vec<(u32, &'a Record)>,
}

/// A column of `summary.csv`. None depends on timings, so the table is the same on every run.
pub struct Statistic {
    pub name: &'static str,
    pub compute: fn(&Row) -> Option<f64>,
}

pub static STATISTICS: [Statistic; 17] = [
    Statistic { name: "replicates", compute: |row| Some(row.runs.len() as f64) },
    Statistic { name: "overlap_mean", compute: |row| row.mean("overlap") },
    Statistic { name: "overlap_sem", compute: |row| row.sem("overlap") },
    Statistic { name: "overlap_all_mean", compute: |row| row.mean("overlap_all") },
    Statistic { name: "overlap_all_sem", compute: |row| row.sem("overlap_all") },
    Statistic { name: "nmi_mean", compute: |row| row.mean("nmi") },
    Statistic { name: "nmi_sem", compute: |row| row.sem("nmi") },
    Statistic { name: "confidence_mean", compute: |row| row.mean("confidence") },
    Statistic { name: "confidence_sem", compute: |row| row.sem("confidence") },
    Statistic { name: "free_energy_mean", compute: |row| row.mean("free_energy") },
    Statistic { name: "free_energy_sem", compute: |row| row.sem("free_energy") },
    Statistic { name: "sweeps_median", compute: |row| row.sweeps(0.5) },
    Statistic { name: "sweeps_lower_quartile", compute: |row| row.sweeps(0.25) },
    Statistic { name: "sweeps_upper_quartile", compute: |row| row.sweeps(0.75) },
    Statistic { name: "converged_fraction", compute: |row| row.mean("converged") },
    Statistic { name: "accuracy_mean", compute: |row| row.mean("accuracy") },
    Statistic { name: "accuracy_sem", compute: |row| row.sem("accuracy") },
];

pub fn rows<'a>(cases: &'a [Case<'a>], records: &'a Records) -> Vec<Row<'a>> {
    cases.iter().map(|case| Row::new(case, records)).collect()
}

/// How many runs some rows have, of those that they need as far as is known.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Progress {
    pub done: usize,
    pub wanted: usize,
}

pub fn progress<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> Progress {
    let add = |sum: Progress, row: &Row| Progress {
        done: sum.done + row.runs.len(),
        wanted: sum.wanted + row.case.replicates as usize,
    };
    rows.into_iter().fold(Progress { done: 0, wanted: 0 }, add)
}

impl Progress {
    pub fn is_complete(self) -> bool {
        self.done == self.wanted
    }
}

impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} of {} jobs done", self.done, self.wanted)
    }
}

impl<'a> Row<'a> {
    pub fn new(case: &'a Case<'a>, records: &'a Records) -> Self {
        Self {
            case,
            runs: case
                .jobs()
                .filter_map(|job| Some((job.replicate, records.get(&job.id())?)))
                .collect(),
        }
    }

    pub fn is_complete(&self) -> bool {
        self.runs.len() == self.case.replicates as usize
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = f64> {
        self.runs.iter().filter_map(move |(_, record)| record.get(name))
    }

    /// The table of this layout from each run that has one, by replicate.
    pub fn tables(&self, layout: &Layout) -> impl Iterator<Item = (u32, &'a Table)> {
        let runs = self.runs.iter();
        runs.filter_map(|&(replicate, run)| Some((replicate, run.table(layout.flag.name)?)))
    }

    pub fn mean(&self, name: &str) -> Option<f64> {
        Some(mean_and_sem(&Vec::from_iter(self.values(name)))?.0)
    }

    pub fn sem(&self, name: &str) -> Option<f64> {
        mean_and_sem(&Vec::from_iter(self.values(name)))?.1
    }

    /// A quantile of the sweeps to converge. A run that hit the cap took infinitely many.
    pub fn sweeps(&self, quantile: f64) -> Option<f64> {
        let time = |run: &Record| {
            Some(if run.get("converged")? == 1.0 { run.get("sweeps")? } else { f64::INFINITY })
        };
        let mut times: Vec<f64> = self.runs.iter().filter_map(|(_, run)| time(run)).collect();
        times.sort_by(f64::total_cmp);
        let rank = quantile * times.len().checked_sub(1)? as f64;
        let (below, above) = (times[rank.floor() as usize], times[rank.ceil() as usize]);
        Some(below + rank.fract() * (above - below)).filter(|sweeps| sweeps.is_finite())
    }
}

/// The mean, which takes one value, and its standard error, which takes two.
pub fn mean_and_sem(values: &[f64]) -> Option<(f64, Option<f64>)> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|x| (x - mean) * (x - mean)).sum();
    (count > 0.0).then(|| (mean, (count > 1.0).then(|| (squares / (count * (count - 1.0))).sqrt())))
}
