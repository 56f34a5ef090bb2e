//! The files of a detection, and what they may replace.

use std::fs;
use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::lists::LISTS;
use super::{Detection, Options, drawings, fit};
use crate::error::{BadInput, Origin};
use crate::report::{self, figure_files};
use crate::store::{Folder, Lock, Owned, Owner, Update};

const FILES: [&str; 4] = ["fit.json", "nodes.csv", "groups.graphml", "report.html"];

static DETECTION: Owner = Owner { name: "detection", recognise: in_fit_and_report };

impl Detection {
    /// The name and the contents of each CSV file that it would write: `nodes.csv`, and any lists.
    pub fn tables(&self) -> Vec<(&'static str, Vec<u8>)> {
        let nodes = self.nodes_csv(&self.columns());
        let lists = self.options.lists().into_iter().map(|list| (list.file(), self.csv(list)));
        [(FILES[1], nodes)].into_iter().chain(lists).collect()
    }

    /// Replaces the files of any earlier run in `folder`. `title` heads the report.
    pub(super) fn write(
        &self,
        folder: &Folder,
        turn: Lock,
        title: &str,
        with_figures: bool,
    ) -> Result<()> {
        let [fit, nodes, graphml, report] = FILES;
        let mut update = Update::new(Owned::read(folder, &DETECTION), turn);
        for list in self.options.lists() {
            update.write(list.file(), |out| out.write_all(&self.csv(list)))?;
        }
        let mut numbers = self.fit();
        numbers["lists"] = update.checksums().into_iter().collect();
        update.write(fit, |out| Ok(serde_json::to_writer_pretty(out, &numbers)?))?;
        let columns = self.columns();
        let (written, (table, figures)) = rayon::join(
            || {
                update.write(graphml, |out| {
                    graph_io::write_graphml(out, &self.input.network, &columns)
                })
            },
            || {
                rayon::join(
                    || self.nodes_csv(&columns),
                    || if with_figures { self.figures() } else { Ok(Vec::new()) },
                )
            },
        );
        let figures = written.and(figures)?;
        update.write(nodes, |out| out.write_all(&table))?;
        report::write_figures(&mut update, &figures)?;
        update.write(report, |out| out.write_all(self.report(title, &figures).as_bytes()))?;
        update.commit()
    }
}

impl Options {
    /// Refuses a folder in which the outputs would replace an input, such as the `network`, or someone
    /// else's file.
    pub(super) fn check_nothing_is_in_the_way(
        &self,
        network: &Path,
        folder: &Folder,
        with_figures: bool,
    ) -> Result<(), BadInput> {
        let _turn = folder.lock_for_reading();
        let (owned, outputs) = (Owned::read(folder, &DETECTION), self.files(with_figures));
        // Labels may be given as FILE:COLUMN.
        let sources =
            [&self.input.truth, &self.input.known, &self.input.text].into_iter().flatten();
        let sources = sources
            .map(String::as_str)
            .flat_map(|text| [text, text.rsplit_once(':').map_or(text, |parts| parts.0)]);
        let inputs = sources.map(Path::new).chain([network]);
        let inputs = Vec::from_iter(inputs.filter_map(|file| file.canonicalize().ok()));
        let mut paths = outputs
            .iter()
            .map(String::as_str)
            .chain(owned.removable())
            .map(|name| folder.join(name));
        if let Some(path) =
            paths.find(|path| path.canonicalize().is_ok_and(|file| inputs.contains(&file)))
        {
            return Err(Origin::new(path.display()).error(format_args!(
                "this input would be replaced by an output. Copy it elsewhere, or choose {}",
                folder.another()
            )));
        }
        owned.check(&outputs)
    }

    /// The files that a detection may write, as far as is known before the search.
    fn files(&self, with_figures: bool) -> Vec<String> {
        let is_possible =
            |name: &&str| with_figures && (*name != "timeline" || self.input.window.is_some());
        let figures = drawings::NAMES.into_iter().filter(is_possible).flat_map(figure_files);
        let lists = self.lists().into_iter().map(|list| list.file());
        FILES.into_iter().chain(lists).map(String::from).chain(figures).collect()
    }
}

/// The fit has the checksums of the lists, and the report names the figures.
fn in_fit_and_report(folder: &Path) -> Vec<String> {
    let [fit, _, _, report] = FILES;
    let read = |name: &str| fs::read(folder.join(name)).unwrap_or_default();
    let fit: serde_json::Value = serde_json::from_slice(&read(fit)).unwrap_or_default();
    if fit["generator"] != fit::GENERATOR {
        return Vec::new();
    }
    let is_untouched = |name: &&str| fit["lists"][name] == hex::encode(Sha256::digest(read(name)));
    let lists = LISTS.into_iter().map(|list| list.file()).filter(is_untouched);
    let report = String::from_utf8(read(report)).unwrap_or_default();
    let is_shown = |name: &&str| report.contains(&format!("<figcaption>{name}</figcaption>"));
    let figures = drawings::NAMES.into_iter().filter(is_shown).flat_map(figure_files);
    FILES.into_iter().chain(lists).map(String::from).chain(figures).collect()
}
