//! `manifest.json`: what the outputs show, and where they came from.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;
use crate::analysis::summary::JobCount;
use crate::store::Provenance;

#[derive(Serialize)]
pub struct Manifest<'a> {
    /// Of the command that wrote the outputs.
    #[serde(flatten)]
    pub current: Provenance,
    pub journal_format: u32,
    pub title: Option<&'a str>,
    pub seed: u64,
    pub spec: &'a str,
    pub settings: &'a [String],
    pub jobs: JobCount,
    pub partial: bool,
    pub verdict: Verdict,
    pub figures: Vec<String>,
    pub tables: Vec<&'a str>,
    /// Of the commands that wrote the journal.
    pub computed_by: Vec<Provenance>,
    /// The SHA-256 of the `checksums.json` that was written with it.
    pub checksums: Option<String>,
}

/// What an earlier run wrote, beside the files that every sweep has.
#[derive(Deserialize)]
pub struct Listed {
    /// No other program's manifest has it.
    #[serde(rename = "journal_format")]
    _mark: u32,
    pub figures: Vec<String>,
    #[serde(default)]
    pub tables: Vec<String>,
    #[serde(default)]
    pub computed_by: Vec<Provenance>,
    pub checksums: Option<String>,
}

/// What the manifest in `folder` lists, if there is one.
pub fn listed(folder: &Path) -> Option<Listed> {
    serde_json::from_slice(&std::fs::read(folder.join("manifest.json")).ok()?).ok()
}
