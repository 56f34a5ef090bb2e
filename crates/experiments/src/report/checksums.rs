//! `checksums.json`: the outputs that are the same on every run, and which sweep they are of.
//!
//! It travels with them where the journal does not, as in a repository. Without their journal those
//! outputs cannot be made again at once, so only the whole of the same sweep may replace them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::plan::{Case, Identity};
use crate::spec::Replicates;

pub const FILE: &str = "checksums.json";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checksums {
    sweep: String,
    pub sha256: BTreeMap<String, String>,
}

impl Checksums {
    pub fn new(cases: &[Case], mut sha256: BTreeMap<String, String>) -> Self {
        let has_no_times = |name: &str| {
            ["summary.csv", "thresholds.csv"].contains(&name) || name.starts_with("figures/")
        };
        sha256.retain(|name, _| has_no_times(name));
        Self { sweep: fingerprint(cases), sha256 }
    }

    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.join(FILE)).ok()?).ok()
    }

    pub fn is_of(&self, cases: &[Case]) -> bool {
        self.sweep == fingerprint(cases)
    }
}

/// Stands for the jobs that a sweep asks for, whatever their methods' revisions.
fn fingerprint(cases: &[Case]) -> String {
    let describe = |case: &Case| {
        let Replicates { min, max, target } = case.rule();
        format!("{} {min} {max} {} {}\n", case.seed, target.unwrap_or(0.0), case.refine())
    };
    Identity::hash(&String::from_iter(BTreeSet::from_iter(cases.iter().map(describe)))).to_string()
}
