//! `blockphase plan`: what a sweep will cost.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;

use super::status::parts;
use super::{Shown, Target, checked_cases, print};
use crate::effort;
use crate::journal::Journal;
use crate::memory::Memory;
use crate::output::{aligned, bytes};
use crate::summary::{self, Row};

#[derive(clap::Args)]
pub struct Plan {
    #[command(flatten)]
    target: Target,
    /// The threads to estimate for [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Plan {
    pub fn execute(self) -> Result<()> {
        let (spec, folder) = self.target.load()?;
        let records = Journal::of(&folder).read()?;
        let stored = Shown::default().cases(&spec, &records)?;
        let remarks = stored.remarks(&spec, &records);
        // A spec that only an earlier version accepts is shown as that version left it.
        let planned = checked_cases(&spec).unwrap_or(stored);
        let cases = effort::wanted(&spec, &planned.cases, &records);
        let rows = summary::rows(&cases, &records);
        let (pace, progress) = (Pace::of(&rows), summary::progress(&rows));

        let mut table = vec![
            ["graph", "method", "jobs", "done", "time left on one core", "largest job"]
                .map(String::from)
                .to_vec(),
        ];
        for (mut line, part) in parts(&rows) {
            line.extend([
                time(part.iter().map(|row| pace.seconds_left(row)).sum()),
                bytes(largest(part)),
            ]);
            table.push(line);
        }
        let threads = self.threads.map_or_else(std::thread::available_parallelism, Ok)?.get();
        let at_once = threads.min(progress.wanted - progress.done).max(1) as f64;
        let (job, limit) = (largest(&rows), Memory::detect(None).limit);
        let seconds = rows.iter().map(|row| pace.seconds_left(row)).sum::<f64>() / at_once;

        let mut lines = vec![aligned(&table), format!("{progress}.")];
        if !progress.is_complete() {
            let basis =
                if progress.done > 0 { "from the jobs that are done" } else { "from their sizes" };
            lines.push(format!(
                "The rest will take about {} on {threads} threads, judging {basis}.",
                time(seconds)
            ));
            lines.push(match job > limit {
                true => format!("The largest needs more than the {} of memory here.", bytes(limit)),
                false => format!(
                    "They will use up to {} of the {} of memory here.",
                    bytes((at_once * job).min(limit)),
                    bytes(limit)
                ),
            });
            if cases.iter().any(|case| case.is_adaptive()) {
                lines.push(
                    "Their results may call for more replicates or points, which are not counted."
                        .into(),
                );
            }
        }
        lines.extend(remarks);
        print(lines.join("\n") + "\n")
    }
}

/// For each method, the seconds that its finished jobs took, and those that were expected.
struct Pace(HashMap<&'static str, [f64; 2]>);

impl Pace {
    fn of(rows: &[Row]) -> Self {
        let mut totals = HashMap::new();
        for row in rows.iter().filter(|row| !row.runs.is_empty()) {
            let [taken, expected] = totals.entry(row.case.method.method.name).or_insert([0.0; 2]);
            *taken += row.values("seconds").sum::<f64>();
            *expected += row.runs.len() as f64 * row.case.method_seconds;
        }
        Self(totals)
    }

    fn seconds_left(&self, row: &Row) -> f64 {
        let factor = self
            .0
            .get(row.case.method.method.name)
            .map_or(1.0, |[taken, expected]| taken / expected);
        let of_method = row.mean("seconds").unwrap_or(factor * row.case.method_seconds);
        let of_job = of_method + row.case.needs.seconds - row.case.method_seconds;
        of_job * (row.case.replicates as usize - row.runs.len()) as f64
    }
}

fn largest<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> f64 {
    rows.into_iter().map(|row| row.case.needs.bytes).fold(0.0, f64::max)
}

fn time(seconds: f64) -> String {
    indicatif::HumanDuration(Duration::from_secs_f64(seconds.ceil())).to_string()
}
