//! Appending to the journal.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Journal;
use crate::store::Provenance;

/// A killed process loses no line, because each is handed to the system at once. A power cut
/// loses at most those that came within this long of an earlier one.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// A file of the journal that is this process's alone. It is created with its first line.
pub struct Writer {
    folder: PathBuf,
    file: Option<File>,
    synced: Instant,
}

impl Writer {
    pub fn new(journal: &Journal) -> Self {
        Self { folder: journal.0.clone(), file: None, synced: Instant::now() }
    }

    pub fn append(&mut self, mut line: Vec<u8>) -> Result<()> {
        line.push(b'\n');
        let mut append = || {
            let file = match &mut self.file {
                Some(file) => file,
                None => self.file.insert(self.create()?),
            };
            file.write_all(&line)
        };
        // Nothing may follow a line that was cut short.
        append().inspect_err(|_| self.file = None).with_context(|| self.failure())?;
        if self.synced.elapsed() > SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<()> {
        self.file.iter().try_for_each(File::sync_data).with_context(|| self.failure())?;
        self.synced = Instant::now();
        Ok(())
    }

    /// Beside `NAME.jsonl` goes `NAME.json`, which says what wrote it.
    fn create(&self) -> io::Result<File> {
        let provenance = Provenance::current();
        fs::create_dir_all(&self.folder)?;
        let path = self.folder.join(provenance.unique_name());
        fs::write(path.with_extension("json"), serde_json::to_vec(&provenance)?)?;
        File::options().append(true).create_new(true).open(path.with_extension("jsonl"))
    }

    fn failure(&self) -> String {
        format!(
            "the finished jobs are kept, and the same command will go on from them, but it cannot write to the journal in {}",
            self.folder.display()
        )
    }
}
