//! Gathering the journals of several folders in one.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Sweep;
use crate::analysis::Stored;
use crate::error::Origin;
use crate::report::{self, Verdict, plots};
use crate::store::{Folder, Journal};

impl Sweep<'_> {
    /// Brings in the finished jobs of the `others`, which are only read, and writes the outputs.
    pub fn merge(&self, others: &[PathBuf], with_figures: bool) -> Result<Verdict> {
        let spec = self.spec;
        let cases_done_in = |folder: &Path| {
            let records = Journal::of(folder).read()?;
            anyhow::Ok(
                Stored::newest(spec, &records).ok().filter(|stored| stored.has_any(&records)),
            )
        };
        // All are read once first, so that a bad one leaves everything as it was.
        let mut found = cases_done_in(self.folder())?;
        for other in others {
            if !Folder::is_of_a_run(other) {
                Err(Origin::new(other.display())
                    .error("there is no journal here. Name the folder that a run wrote to"))?;
            }
            match cases_done_in(other)? {
                Some(stored) => found = found.or(Some(stored)),
                None => log::info!("note: {} has no job of this spec", other.display()),
            }
        }
        let Some(Stored { cases, .. }) = found else {
            self.current()?;
            Err(Origin::new("merge").error(format_args!(
                "no job of this spec is done in any of the folders. Give the spec, seed and {} that they were run with",
                spec.syntax.name("set")
            )))?
        };
        plots::check(spec, &cases)?;
        report::check_nothing_is_in_the_way(&self.folder, spec, &cases, with_figures)?;

        let (_lock, journal) = (self.folder.lock_jobs(None)?, self.journal());
        let mut records = journal.read()?;
        for other in others {
            let added = journal.merge(&Journal::of(other), &mut records)?;
            log::info!("{added} new jobs from {}", other.display());
        }
        self.results_in(records, None)?.write(
            &self.folder,
            self.folder.lock_outputs()?,
            with_figures,
        )
    }
}
