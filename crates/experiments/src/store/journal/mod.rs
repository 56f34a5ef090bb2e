//! The journal of finished jobs: `journal/*.jsonl`, one line for each.
//!
//! Every process appends to a new file of its own, and no file is ever changed again. So shards
//! need no common file, and a line that a kill has cut short is always the last of its file. A job
//! that appears twice counts once.

mod line;
mod writer;

pub use line::{FORMAT, write as line};
pub use writer::Writer;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::error::Origin;
use crate::plan::{JobId, Records};
use crate::record::Record;
use crate::store::Provenance;
use line::Line;

pub struct Journal(PathBuf);

impl Journal {
    /// The journal in a sweep's folder. Neither need exist yet.
    pub fn of(folder: &Path) -> Self {
        Self(folder.join("journal"))
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.files("jsonl")?.is_empty())
    }

    pub fn read(&self) -> Result<Records> {
        let mut records = Records::new();
        self.visit(|id, record, _| {
            records.entry(id).or_insert(record);
            Ok(())
        })?;
        Ok(records)
    }

    /// Adds the jobs of `other` that are not among this journal's `records`, whatever spec they
    /// are from, and returns how many there were.
    pub fn merge(&self, other: &Self, records: &mut Records) -> Result<usize> {
        let (mut writer, before) = (Writer::new(self), records.len());
        other.visit(|id, record, line| {
            if records.contains_key(&id) {
                return Ok(());
            }
            records.insert(id, record);
            writer.append(line.to_vec())
        })?;
        writer.sync()?;
        for source in other.files("json")?.into_iter().filter(|_| records.len() > before) {
            let copy = self.0.join(source.file_name().expect("it is a file"));
            if !copy.exists() {
                fs::copy(&source, &copy)
                    .with_context(|| format!("cannot write {}", copy.display()))?;
            }
        }
        Ok(records.len() - before)
    }

    /// The processes that have written to it, from the first.
    pub fn writers(&self) -> Result<Vec<Provenance>> {
        let read = |path: &PathBuf| serde_json::from_slice(&fs::read(path).ok()?).ok();
        Ok(self.files("json")?.iter().filter_map(read).collect())
    }

    fn visit(&self, mut finished: impl FnMut(JobId, Record, &[u8]) -> Result<()>) -> Result<()> {
        for path in self.files("jsonl")? {
            let unreadable = || format!("cannot read {}", path.display());
            let mut lines =
                BufReader::new(File::open(&path).with_context(unreadable)?).split(b'\n').peekable();
            let mut damaged = 0;
            while let Some(bytes) = lines.next() {
                let bytes = bytes.with_context(unreadable)?;
                match Line::parse(&bytes) {
                    Line::Finished(id, record) => finished(id, record, &bytes)?,
                    Line::Torn => damaged += usize::from(lines.peek().is_some() && !bytes.trim_ascii().is_empty()),
                    Line::Newer(format) => Err(Origin::new(path.display()).error(format_args!(
                        "this journal is in format {format}, and this version reads up to format {FORMAT}. \
                         Use a newer blockphase, or another folder"
                    )))?,
                }
            }
            if damaged > 0 {
                log::warn!(
                    "{damaged} damaged lines in {} do not count as finished jobs",
                    path.display()
                );
            }
        }
        Ok(())
    }

    fn files(&self, extension: &str) -> Result<Vec<PathBuf>> {
        if !self.0.is_dir() {
            return Ok(Vec::new());
        }
        let paths = fs::read_dir(&self.0)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> =
            paths.with_context(|| format!("cannot read {}", self.0.display()))?;
        paths.retain(|path| path.extension().is_some_and(|found| found == extension));
        paths.sort();
        Ok(paths)
    }
}
