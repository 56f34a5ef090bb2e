//! The statistics of each case's runs.

use bp_core::mean_and_sem;

use crate::keys::Value;
use crate::plan::{Case, Records};
use crate::record::table::{Layout, Table};
use crate::record::{Measure, Record};

/// One method with one setting of its options at one point, and its finished runs.
pub struct Row<'a> {
    pub(crate) case: &'a Case<'a>,
    /// Each with its replicate.
    pub runs: Vec<(u32, &'a Record)>,
}

/// A column of `summary.csv`. None depends on timings, so the table is the same on every run.
pub struct Statistic {
    pub name: &'static str,
    pub compute: fn(&Row) -> Option<f64>,
}

pub static STATISTICS: [Statistic; 17] = [
    Statistic { name: "replicates", compute: |row| Some(row.runs.len() as f64) },
    Statistic { name: "overlap_mean", compute: |row| row.mean(Measure::Overlap) },
    Statistic { name: "overlap_sem", compute: |row| row.sem(Measure::Overlap) },
    Statistic { name: "overlap_all_mean", compute: |row| row.mean(Measure::OverlapAll) },
    Statistic { name: "overlap_all_sem", compute: |row| row.sem(Measure::OverlapAll) },
    Statistic { name: "nmi_mean", compute: |row| row.mean(Measure::Nmi) },
    Statistic { name: "nmi_sem", compute: |row| row.sem(Measure::Nmi) },
    Statistic { name: "confidence_mean", compute: |row| row.mean(Measure::Confidence) },
    Statistic { name: "confidence_sem", compute: |row| row.sem(Measure::Confidence) },
    Statistic { name: "free_energy_mean", compute: |row| row.mean(Measure::FreeEnergy) },
    Statistic { name: "free_energy_sem", compute: |row| row.sem(Measure::FreeEnergy) },
    Statistic { name: "sweeps_median", compute: |row| row.sweeps(0.5) },
    Statistic { name: "sweeps_lower_quartile", compute: |row| row.sweeps(0.25) },
    Statistic { name: "sweeps_upper_quartile", compute: |row| row.sweeps(0.75) },
    Statistic { name: "converged_fraction", compute: |row| row.mean(Measure::Converged) },
    Statistic { name: "accuracy_mean", compute: |row| row.mean(Measure::Accuracy) },
    Statistic { name: "accuracy_sem", compute: |row| row.sem(Measure::Accuracy) },
];

/// Those of `summary.csv`, which has none for a branch.
pub fn rows<'a>(cases: &'a [Case<'a>], records: &'a Records) -> Vec<Row<'a>> {
    cases.iter().filter(|case| case.span.is_none()).map(|case| Row::new(case, records)).collect()
}

/// How far a sweep has come.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct JobCount {
    /// The jobs in the journal.
    pub done: usize,
    /// Those that are needed, as far as is known.
    pub wanted: usize,
}

pub fn count_jobs<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> JobCount {
    let add = |sum: JobCount, row: &Row| JobCount {
        done: sum.done + row.runs.len(),
        wanted: sum.wanted + row.case.replicates as usize,
    };
    rows.into_iter().fold(JobCount { done: 0, wanted: 0 }, add)
}

impl JobCount {
    /// Whether no job is missing.
    pub fn is_complete(self) -> bool {
        self.done == self.wanted
    }
}

impl std::fmt::Display for JobCount {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} of {} jobs done", self.done, self.wanted)
    }
}

impl<'a> Row<'a> {
    pub(crate) fn new(case: &'a Case<'a>, records: &'a Records) -> Self {
        Self {
            case,
            runs: case
                .jobs()
                .filter_map(|job| Some((job.replicate, records.get(&job.id())?)))
                .collect(),
        }
    }

    /// Its value in a `column` of `summary.csv` that says which case it is, such as `ratio`, `label` or
    /// `method.start`.
    pub fn value(&self, column: &str) -> Option<Value> {
        self.case.column_named(column)?.cell(self.case)
    }

    /// Whether it has all its runs.
    pub fn is_complete(&self) -> bool {
        self.runs.len() == self.case.replicates as usize
    }

    /// A measure in each run that has it.
    pub fn values(&self, measure: Measure) -> impl Iterator<Item = f64> {
        self.runs.iter().filter_map(move |(_, record)| record.get(measure))
    }

    /// The table of this layout from each run that has one, by replicate.
    pub(crate) fn tables(&self, layout: &Layout) -> impl Iterator<Item = (u32, &'a Table)> {
        let runs = self.runs.iter();
        runs.filter_map(|&(replicate, run)| Some((replicate, run.table(layout)?)))
    }

    /// How many runs did not converge.
    pub fn unconverged(&self) -> usize {
        self.runs.iter().filter(|(_, run)| run.flag(Measure::Converged) == Some(false)).count()
    }

    /// The mean of a measure.
    pub fn mean(&self, measure: Measure) -> Option<f64> {
        Some(mean_and_sem(&Vec::from_iter(self.values(measure)))?.0)
    }

    /// The standard error of that mean, which takes two runs.
    pub fn sem(&self, measure: Measure) -> Option<f64> {
        mean_and_sem(&Vec::from_iter(self.values(measure)))?.1
    }

    /// A quantile of the sweeps to converge. A run that hit the cap took infinitely many.
    pub fn sweeps(&self, quantile: f64) -> Option<f64> {
        let time = |run: &Record| {
            Some(if run.flag(Measure::Converged)? {
                run.get(Measure::Sweeps)?
            } else {
                f64::INFINITY
            })
        };
        let mut times: Vec<f64> = self.runs.iter().filter_map(|(_, run)| time(run)).collect();
        times.sort_by(f64::total_cmp);
        let rank = quantile * times.len().checked_sub(1)? as f64;
        let (below, above) = (times[rank.floor() as usize], times[rank.ceil() as usize]);
        Some(below + rank.fract() * (above - below)).filter(|sweeps| sweeps.is_finite())
    }
}
