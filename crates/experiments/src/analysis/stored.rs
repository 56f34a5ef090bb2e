//! Reading a journal that earlier versions have written to.
//!
//! A sweep is always shown as one version would name its jobs. So the runs of two revisions of a
//! method never meet in a mean, a curve or a figure.

use std::collections::BTreeSet;

use super::{adaptive, outdated};
use crate::error::{BadInput, Origin};
use crate::methods::revisions;
use crate::plan::{self, Case, Records};
use crate::spec::Spec;
use crate::version::Version;
use crate::words::listed;

/// A spec's cases, as one version has them.
pub struct Stored<'a> {
    pub version: Version,
    pub cases: Vec<Case<'a>>,
}

impl<'a> Stored<'a> {
    /// As the newest version that computed any of the spec's jobs has them, or else this one.
    pub fn newest(spec: &'a Spec, records: &Records) -> Result<Self, BadInput> {
        let current = || Self::of(spec, Version::CURRENT);
        let Some(stored) = Self::all(spec, records).next() else { return current() };
        if stored.version == Version::CURRENT || stored.is_complete(spec, records) {
            return Ok(stored);
        }
        // This version may know an earlier one's jobs by names that the earlier one did not.
        Ok(current().ok().filter(|current| current.is_complete(spec, records)).unwrap_or(stored))
    }

    /// As the version that the user asked for has them, if any. It must have computed some.
    pub fn chosen(
        spec: &'a Spec,
        records: &Records,
        asked: Option<Version>,
    ) -> Result<Self, BadInput> {
        let Some(asked) = asked else { return Self::newest(spec, records) };
        let found = Self::all(spec, records).find(|stored| stored.version == naming_of(asked));
        found.ok_or_else(|| {
            let others = Vec::from_iter(Self::all(spec, records).map(|s| s.version.to_string()));
            let remedy = match &others[..] {
                [] => "Leave it out".to_owned(),
                _ => format!("Use {}", others.join(" or ")),
            };
            Origin::new(spec.syntax.name("computed_by"))
                .error(format_args!("version {asked} computed no job of this spec here. {remedy}"))
        })
    }

    pub fn of(spec: &'a Spec, version: Version) -> Result<Self, BadInput> {
        Ok(Self { version, cases: plan::cases(spec, version)? })
    }

    pub fn has_any(&self, records: &Records) -> bool {
        self.cases.iter().flat_map(Case::jobs).any(|job| job.is_done(records))
    }

    pub fn is_complete(&self, spec: &Spec, records: &Records) -> bool {
        let wanted = adaptive::wanted(spec, &self.cases, records);
        wanted.iter().flat_map(Case::jobs).all(|job| job.is_done(records))
    }

    /// What a reader should know of the versions behind these results, if others had a part.
    pub fn remarks(&self, spec: &Spec, records: &Records) -> Vec<String> {
        if records.values().all(|record| record.version == Version::CURRENT) {
            return Vec::new();
        }
        let wanted = adaptive::wanted(spec, &self.cases, records);
        let shown = wanted.iter().flat_map(Case::jobs).filter_map(|job| records.get(&job.id()));
        let versions = BTreeSet::from_iter(shown.map(|record| record.version));
        let mut remarks = Vec::new();
        if versions.iter().any(|&version| version != Version::CURRENT) {
            let versions = Vec::from_iter(versions.iter().map(Version::to_string));
            remarks
                .push(format!("These results were computed by blockphase {}.", listed(&versions)));
        }
        match Stored::of(spec, Version::CURRENT) {
            Ok(current) => remarks.extend(current.outdated(spec, records)),
            Err(why) => remarks.push(format!("This version would refuse to run the spec: {why}.")),
        }
        remarks
    }

    /// How many stored jobs a run of these cases would compute again, and why.
    pub fn outdated(&self, spec: &Spec, records: &Records) -> Vec<String> {
        let versions = revisions::versions().into_iter().filter(|&version| version < self.version);
        let earlier = versions.filter_map(|version| Stored::computed_by(spec, records, version));
        let of_one =
            |earlier: Stored| outdated::remarks(spec, &earlier.cases, &self.cases, records);
        earlier.flat_map(of_one).collect()
    }

    fn all(spec: &'a Spec, records: &Records) -> impl Iterator<Item = Self> {
        revisions::versions().into_iter().filter_map(|v| Self::computed_by(spec, records, v))
    }

    /// The cases of `version`, if it accepts the spec and has computed any of its jobs.
    fn computed_by(spec: &'a Spec, records: &Records, version: Version) -> Option<Self> {
        let writers = BTreeSet::from_iter(records.values().map(|record| record.version));
        let own = Vec::from_iter(writers.into_iter().filter(|&w| naming_of(w) == version));
        own.first()?;
        let stored = Self::of(spec, version).ok()?;
        let wanted = adaptive::wanted(spec, &stored.cases, records);
        let mut done = wanted.iter().flat_map(Case::jobs).filter_map(|job| records.get(&job.id()));
        done.any(|record| own.contains(&record.version)).then_some(stored)
    }
}

/// The version whose names `writer` uses, as far as this one knows.
fn naming_of(writer: Version) -> Version {
    revisions::versions().into_iter().find(|&version| version <= writer).unwrap_or(Version::FIRST)
}
