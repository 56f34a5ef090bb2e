//! The folder that a sweep writes to, and who may write there when.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::shard::Shard;

/// The subfolder for the program's own use: locks, drafts, and the checksums of what it wrote.
pub const PRIVATE: &str = ".locks";

pub struct Folder<'a>(&'a Path);

/// Released when it is dropped, or when the process ends in any way.
#[must_use]
pub struct Lock {
    _files: Vec<File>,
}

impl<'a> Folder<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        fs::create_dir_all(path)
            .with_context(|| format!("cannot write to the folder {}", path.display()))?;
        Ok(Self(path))
    }

    /// Whether a run has written here, even a shard that had no jobs.
    pub fn is_of_a_run(path: &Path) -> bool {
        path.join("journal").is_dir() || path.join(PRIVATE).join("jobs").exists()
    }

    pub fn path(&self) -> &'a Path {
        self.0
    }

    /// The right to run jobs: all of them, or those of one shard beside other shards.
    pub fn lock_jobs(&self, shard: Option<Shard>) -> Result<Lock> {
        let mut files = vec![self.lock_file("jobs")?];
        let mut attempts =
            vec![if shard.is_some() { files[0].try_lock_shared() } else { files[0].try_lock() }];
        if let Some(Shard { index, count }) = shard {
            files.push(self.lock_file(&format!("shard-{index}-of-{count}"))?);
            attempts.push(files[1].try_lock());
        }
        // Some cluster file systems have no locks. Work may then be repeated, but never counts twice.
        if attempts.iter().any(|attempt| matches!(attempt, Err(TryLockError::WouldBlock))) {
            bail!(
                "another run is using {}. Wait for it to end, or choose another folder with --out",
                self.0.display()
            );
        }
        Ok(Lock { _files: files })
    }

    /// Waits for the right to replace the tables, figures and report.
    pub fn lock_outputs(&self) -> Result<Lock> {
        let file = self.lock_file("outputs")?;
        // As above, a file system without locks is no reason to stop.
        let _ = file.lock();
        Ok(Lock { _files: vec![file] })
    }

    /// Waits until no outputs are being replaced in the folder at `path`, and creates nothing.
    pub fn lock_for_reading(path: &Path) -> Lock {
        let file = File::open(path.join(PRIVATE).join("outputs"));
        Lock { _files: Vec::from_iter(file.ok().filter(|file| file.lock_shared().is_ok())) }
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let locks = self.0.join(PRIVATE);
        let open = |()| File::options().read(true).append(true).create(true).open(locks.join(name));
        fs::create_dir_all(&locks)
            .and_then(open)
            .with_context(|| format!("cannot write to the folder {}", self.0.display()))
    }
}
