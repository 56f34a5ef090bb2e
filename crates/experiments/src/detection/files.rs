//! The files of a detection, and what they may replace.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::lists::LISTS;
use super::{Detection, Inputs, Plan, drawings, fit};
use crate::error::{BadInput, Origin};
use crate::folder::{Folder, Lock};
use crate::identity::hexadecimal;
use crate::output::{self, figure_files};
use crate::owned::{Owned, Owner, Update};

const FILES: [&str; 4] = ["fit.json", "nodes.csv", "groups.graphml", "report.html"];

static DETECTION: Owner = Owner { name: "detection", recognise: in_fit_and_report };

impl Detection<'_> {
    /// Replaces the files of any earlier run in `folder`. `title` heads the report.
    pub fn write(&self, folder: &Path, turn: Lock, title: &str, with_figures: bool) -> Result<()> {
        let [fit, nodes, graphml, report] = FILES;
        let mut update = Update::new(Owned::read(folder, &DETECTION), turn);
        for list in self.plan.lists(self.inputs) {
            update.write(list.file(), |out| out.write_all(&self.csv(list)))?;
        }
        let mut numbers = self.fit();
        numbers["lists"] = update.checksums().into_iter().collect();
        update.write(fit, |out| Ok(serde_json::to_writer_pretty(out, &numbers)?))?;
        let columns = self.columns();
        update.write(nodes, |out| self.write_csv(out, &columns))?;
        update.write(graphml, |out| {
            graph_io::write_graphml(out, &self.inputs.loaded.network, &columns)
        })?;
        drop(columns);

        let figures = if with_figures { self.draw()? } else { Vec::new() };
        output::write_figures(&mut update, &figures)?;
        update.write(report, |out| out.write_all(self.report(title, &figures).as_bytes()))?;
        update.commit()
    }
}

impl Plan {
    /// The files that a detection may write, as far as is known before the search.
    pub fn files(&self, inputs: &Inputs, with_figures: bool) -> Vec<String> {
        let is_possible =
            |name: &&str| with_figures && (*name != "timeline" || inputs.loaded.history.is_some());
        let figures = drawings::NAMES.into_iter().filter(is_possible).flat_map(figure_files);
        let lists = self.lists(inputs).into_iter().map(|list| list.file());
        FILES.into_iter().chain(lists).map(String::from).chain(figures).collect()
    }
}

/// Refuses a folder in which the `outputs` would replace one of the `inputs`, or someone else's file.
pub fn check_nothing_is_in_the_way(
    folder: &Path,
    outputs: &[String],
    inputs: &[PathBuf],
) -> Result<(), BadInput> {
    let _turn = Folder::lock_for_reading(folder);
    let owned = Owned::read(folder, &DETECTION);
    // Labels may be given as FILE:COLUMN.
    let files = inputs.iter().flat_map(|input| {
        [Some(input.clone()), input.to_str().and_then(|text| Some(text.rsplit_once(':')?.0.into()))]
    });
    let inputs = Vec::from_iter(files.flatten().filter_map(|file| file.canonicalize().ok()));
    let mut paths =
        outputs.iter().map(String::as_str).chain(owned.removable()).map(|name| folder.join(name));
    if let Some(path) =
        paths.find(|path| path.canonicalize().is_ok_and(|file| inputs.contains(&file)))
    {
        return Err(Origin::new(path.display()).error(
            "this input would be replaced by an output. Copy it elsewhere, or choose another --out",
        ));
    }
    owned.check(outputs)
}

/// The fit has the checksums of the lists, and the report names the figures.
fn in_fit_and_report(folder: &Path) -> Vec<String> {
    let [fit, _, _, report] = FILES;
    let read = |name: &str| fs::read(folder.join(name)).unwrap_or_default();
    let fit: serde_json::Value = serde_json::from_slice(&read(fit)).unwrap_or_default();
    if fit["generator"] != fit::GENERATOR {
        return Vec::new();
    }
    let is_untouched = |name: &&str| fit["lists"][name] == hexadecimal(&Sha256::digest(read(name)));
    let lists = LISTS.into_iter().map(|list| list.file()).filter(is_untouched);
    let report = String::from_utf8(read(report)).unwrap_or_default();
    let is_shown = |name: &&str| report.contains(&format!("<figcaption>{name}</figcaption>"));
    let figures = drawings::NAMES.into_iter().filter(is_shown).flat_map(figure_files);
    FILES.into_iter().chain(lists).map(String::from).chain(figures).collect()
}
