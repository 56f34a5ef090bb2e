//! `blockphase merge`: gather the journals of several folders in one.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Shown, Target, checked_cases, print};
use crate::error::Origin;
use crate::folder::Folder;
use crate::journal::Journal;
use crate::output::{self, Outputs};
use crate::stored::Stored;

#[derive(clap::Args)]
pub struct Merge {
    #[command(flatten)]
    target: Target,
    /// Folders of other runs. They are only read
    #[arg(required = true, value_name = "OTHER_DIR")]
    others: Vec<PathBuf>,
    /// Draw no figures
    #[arg(long)]
    no_figures: bool,
}

impl Merge {
    pub fn execute(self) -> Result<()> {
        let (spec, path) = self.target.load()?;
        let cases_done_in = |folder: &Path| {
            let records = Journal::of(folder).read()?;
            anyhow::Ok(
                Stored::newest(&spec, &records).ok().filter(|stored| stored.has_any(&records)),
            )
        };
        // All are read once first, so that a bad one leaves everything as it was.
        let mut found = cases_done_in(&path)?;
        for other in &self.others {
            if !Folder::is_of_a_run(other) {
                Err(Origin::new(other.display())
                    .error("there is no journal here. Name the folder that a run wrote to"))?;
            }
            match cases_done_in(other)? {
                Some(stored) => found = found.or(Some(stored)),
                None => eprintln!("note: {} has no job of this spec", other.display()),
            }
        }
        let Some(Stored { cases, .. }) = found else {
            checked_cases(&spec)?;
            Err(Origin::new(self.target.spec.display()).error("no job of this spec is done in any of the folders. Give the spec, seed and --set that they were run with"))?
        };
        crate::plots::check(&spec, &cases)?;
        output::check_nothing_is_in_the_way(&path, &spec, &cases, !self.no_figures)?;

        let (folder, journal) = (Folder::open(&path)?, Journal::of(&path));
        let _lock = folder.lock_jobs(None)?;
        let mut records = journal.read()?;
        for other in &self.others {
            let added = journal.merge(&Journal::of(other), &mut records)?;
            eprintln!("{added} new jobs from {}", other.display());
        }
        let stored = Shown::default().cases(&spec, &records)?;
        let outputs = Outputs {
            spec: &spec,
            stored: &stored,
            folder: &folder,
            with_figures: !self.no_figures,
        };
        print(outputs.write(&records, folder.lock_outputs()?)?)
    }
}
