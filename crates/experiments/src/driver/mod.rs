//! A sweep in its folder: plan, run, analyse, and ask for more until nothing is wanted.

pub mod generate;

mod merge;
mod programs;
mod rounds;
mod trials;

pub use rounds::{Outcome, RunOptions};

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::analysis::estimate::Plan;
use crate::analysis::{Results, Stored};
use crate::error::{BadInput, Origin};
use crate::plan::Records;
use crate::report::{Verdict, plots};
use crate::spec::Spec;
use crate::store::{Folder, Journal};
use crate::version::Version;

/// A spec, and the folder that keeps its journal and outputs.
///
/// An error that the user must correct is a [`BadInput`], and is found before any work.
pub struct Sweep<'a> {
    spec: &'a Spec,
    folder: Folder,
}

impl<'a> Sweep<'a> {
    /// The folder need not exist yet.
    pub fn new(spec: &'a Spec, folder: impl Into<PathBuf>) -> Self {
        Self { spec, folder: Folder::new(folder.into(), spec.syntax) }
    }

    /// Where it is kept.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// What a run would have to do. It times a few small jobs, which takes some seconds, and writes nothing.
    pub fn plan(&self) -> Result<Plan> {
        let Results { stored, records, .. } = self.results(None)?;
        let remarks = stored.remarks(self.spec, &records);
        // A spec that only an earlier version accepts is shown as that version left it.
        let planned = Results::new(self.spec, self.current().unwrap_or(stored), records);
        Ok(Plan { remarks, ..planned.plan_with(|parts| trials::paces(self.spec, parts)) })
    }

    /// The results that one version has stored: by default, the newest that has any. It writes nothing,
    /// and is safe while the sweep runs.
    pub fn results(&self, computed_by: Option<Version>) -> Result<Results<'a>> {
        Ok(self.results_in(self.journal().read()?, computed_by)?)
    }

    /// Writes the tables, figures and report of those results again, with no computing.
    pub fn plot(&self, computed_by: Option<Version>) -> Result<Verdict> {
        // Empty tables must not replace those of a folder whose journal is elsewhere.
        let nothing = || {
            Origin::new(self.folder().display()).error(format_args!(
                "no job of this spec is done here. Run it first, or name its folder with {}",
                self.spec.syntax.name("out")
            ))
        };
        if self.journal().is_empty()? {
            self.current()?;
            Err(nothing())?;
        }
        // Reading in turn too keeps older records from replacing the outputs of a run that has just ended.
        let turn = self.folder.lock_outputs()?;
        let results = self.results(computed_by)?;
        if !results.stored.has_any(&results.records) {
            Err(nothing())?;
        }
        results.write(&self.folder, turn, true)
    }

    fn journal(&self) -> Journal {
        Journal::of(self.folder())
    }

    fn results_in(
        &self,
        records: Records,
        version: Option<Version>,
    ) -> Result<Results<'a>, BadInput> {
        let stored = Stored::chosen(self.spec, &records, version)?;
        plots::check(self.spec, &stored.cases)?;
        Ok(Results::new(self.spec, stored, records))
    }

    /// The cases to run, once everything in the spec has been checked.
    fn current(&self) -> Result<Stored<'a>, BadInput> {
        let current = Stored::of(self.spec, Version::CURRENT)?;
        plots::check(self.spec, &current.cases)?;
        Ok(current)
    }
}
