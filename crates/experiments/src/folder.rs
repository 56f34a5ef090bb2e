//! The folder that a sweep writes to.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub struct Folder(PathBuf);

impl Folder {
    /// Creates the folder, and makes sure before any work that it can be written to.
    pub fn open(path: PathBuf) -> Result<Self> {
        let usable = fs::create_dir_all(&path).and_then(|()| tempfile::tempfile_in(&path));
        usable.with_context(|| format!("cannot write to the folder {}", path.display()))?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Replaces the file `name` at one stroke, so that it is never seen half written.
    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.0.join(name);
        let parent = path.parent().expect("the file is in the folder");
        let replace = || {
            fs::create_dir_all(parent)?;
            // Made this way it gets the usual permissions, and not a temporary file's.
            let mut file =
                tempfile::Builder::new().make_in(parent, |path| fs::File::create_new(path))?;
            let mut buffer = BufWriter::new(file.as_file_mut());
            fill(&mut buffer)?;
            buffer.into_inner()?.sync_all()?;
            file.persist(&path)?;
            io::Result::Ok(())
        };
        replace().with_context(|| format!("cannot write {}", path.display()))
    }
}
