//! `blockphase plot`: the outputs of whatever is done. It is safe while the sweep runs.

use anyhow::Result;

use super::{Shown, Target, checked_cases, print};
use crate::error::Origin;
use crate::folder::Folder;
use crate::journal::Journal;
use crate::output::Outputs;

#[derive(clap::Args)]
pub struct Plot {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    shown: Shown,
}

impl Plot {
    pub fn execute(self) -> Result<()> {
        let (spec, path) = self.target.load()?;
        let journal = Journal::of(&path);
        // Empty tables must not replace those of a folder whose journal is elsewhere.
        let nothing = || {
            Origin::new(path.display()).error(
                "no job of this spec is done here. Run it first, or name its folder with --out",
            )
        };
        if journal.is_empty()? {
            checked_cases(&spec)?;
            Err(nothing())?;
        }
        let folder = Folder::open(&path)?;
        // Reading in turn too keeps older records from replacing the outputs of a run that has just ended.
        let turn = folder.lock_outputs()?;
        let records = journal.read()?;
        let stored = self.shown.cases(&spec, &records)?;
        if !stored.has_any(&records) {
            Err(nothing())?;
        }
        print(
            Outputs { spec: &spec, stored: &stored, folder: &folder, with_figures: true }
                .write(&records, turn)?,
        )
    }
}
