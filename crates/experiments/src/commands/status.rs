//! `blockphase status`: how far a sweep has come. It is safe while the sweep runs.

use anyhow::Result;

use super::{Shown, Target, print};
use crate::column::{Column, partition};
use crate::effort;
use crate::journal::Journal;
use crate::output::aligned;
use crate::summary::{self, Progress, Row};
use crate::sweep::Case;

#[derive(clap::Args)]
pub struct Status {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    shown: Shown,
}

impl Status {
    pub fn execute(self) -> Result<()> {
        let (spec, folder) = self.target.load()?;
        let mut records = Journal::of(&folder).read()?;
        let stored = self.shown.cases(&spec, &records)?;
        let cases = effort::wanted(&spec, &stored.cases, &records);
        let rows = summary::rows(&cases, &records);

        let mut table = vec![["graph", "method", "jobs", "done"].map(String::from).to_vec()];
        table.extend(parts(&rows).map(|(line, _)| line));
        let progress = summary::progress(&rows);
        let state = if progress.is_complete() { "Complete" } else { "Partial" };
        print(format_args!(
            "{}\n{state}: {progress}, in {}.\n",
            aligned(&table),
            folder.display()
        ))?;
        stored
            .remarks(&spec, &records)
            .iter()
            .try_for_each(|line| print(format_args!("{line}\n")))?;

        for job in cases.iter().flat_map(Case::jobs) {
            records.remove(&job.id());
        }
        match records.len() {
            0 => Ok(()),
            others => print(format_args!(
                "The journal also keeps {others} jobs that the spec does not now ask for, or that are of another version.\n"
            )),
        }
    }
}

/// The rows of each graph and method, under their names, their jobs and how many are done.
pub fn parts<'r>(rows: &'r [Row<'r>]) -> impl Iterator<Item = (Vec<String>, Vec<&'r Row<'r>>)> {
    partition(rows, &[Column::Graph, Column::Label], |row| row.case).into_iter().map(|part| {
        let (case, Progress { done, wanted }) =
            (part[0].case, summary::progress(part.iter().copied()));
        (
            vec![
                case.graph.name.clone(),
                case.method.label.clone(),
                wanted.to_string(),
                done.to_string(),
            ],
            part,
        )
    })
}
