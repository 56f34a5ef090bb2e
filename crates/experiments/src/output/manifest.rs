//! `manifest.json`: what the outputs show, and where they came from.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;
use crate::provenance::Provenance;
use crate::summary::Progress;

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
    pub jobs: Progress,
    pub partial: bool,
    pub verdict: Verdict,
    pub figures: Vec<String>,
    pub tables: Vec<&'a str>,
    /// Of the commands that wrote the journal.
    pub computed_by: Vec<Provenance>,
}

/// What an earlier run wrote.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Earlier {
    pub figures: Vec<String>,
    pub tables: Vec<String>,
}

/// What the manifest in `folder` lists, if there is one.
pub fn earlier(folder: &Path) -> Earlier {
    let bytes = std::fs::read(folder.join("manifest.json")).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}
