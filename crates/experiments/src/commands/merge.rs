//! `blockphase merge`: gather the journals of several folders in one.

use std::path::PathBuf;

use anyhow::Result;

use super::{Target, checked_cases, print};
use crate::error::Origin;
use crate::folder::Folder;
use crate::journal::Journal;
use crate::output::Outputs;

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
        let cases = checked_cases(&spec)?;
        // All are read once first, so that a bad one leaves everything as it was.
        for other in &self.others {
            if !Folder::is_of_a_run(other) {
                Err(Origin::new(other.display())
                    .error("there is no journal here. Name the folder that a run wrote to"))?;
            }
            Journal::of(other).read()?;
        }

        let (folder, journal) = (Folder::open(&path)?, Journal::of(&path));
        let _lock = folder.lock_jobs(None)?;
        let mut records = journal.read()?;
        for other in &self.others {
            let added = journal.merge(&Journal::of(other), &mut records)?;
            eprintln!("{added} new jobs from {}", other.display());
        }
        let outputs =
            Outputs { spec: &spec, cases: &cases, folder: &folder, with_figures: !self.no_figures };
        print(outputs.write(&records, folder.lock_outputs()?)?)
    }
}
