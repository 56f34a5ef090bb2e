//! `blockphase plot`: the outputs of whatever is done. It is safe while the sweep runs.

use anyhow::Result;

use super::{Target, checked_cases, print};
use crate::error::Origin;
use crate::folder::Folder;
use crate::journal::Journal;
use crate::output::Outputs;
use crate::sweep;

#[derive(clap::Args)]
pub struct Plot {
    #[command(flatten)]
    target: Target,
}

impl Plot {
    pub fn execute(self) -> Result<()> {
        let (spec, path) = self.target.load()?;
        let (cases, journal) = (checked_cases(&spec)?, Journal::of(&path));
        // Empty tables must not replace those of a folder whose journal is elsewhere.
        let nothing = || {
            Origin::new(path.display()).error(
                "no job of this spec is done here. Run it first, or name its folder with --out",
            )
        };
        if journal.is_empty()? {
            Err(nothing())?;
        }
        let folder = Folder::open(&path)?;
        // Reading in turn too keeps older records from replacing the outputs of a run that has just ended.
        let turn = folder.lock_outputs()?;
        let records = journal.read()?;
        if !sweep::any_done(&cases, &records) {
            Err(nothing())?;
        }
        print(
            Outputs { spec: &spec, cases: &cases, folder: &folder, with_figures: true }
                .write(&records, turn)?,
        )
    }
}
