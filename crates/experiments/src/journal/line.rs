//! One line of the journal: a finished job, as JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use crate::job::{self, Job, JobId};
use crate::record::Record;
use crate::spec::Spec;

/// Raised whenever a line that is written could be misread by the version before. The reader must
/// then keep reading every older format.
pub const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Stored<'a> {
    format: u32,
    case: &'a str,
    replicate: u32,
    #[serde(borrow)]
    numbers: BTreeMap<&'a str, f64>,
}

/// All that a line of any format is sure to have.
#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

pub enum Line {
    Finished(JobId, Record),
    /// Written in this later format.
    Newer(u32),
    /// Cut short by a kill or a full disk, or damaged since.
    Torn,
}

impl Line {
    pub fn parse(bytes: &[u8]) -> Self {
        if let Ok(stored @ Stored { format: FORMAT, .. }) = serde_json::from_slice(bytes)
            && let Ok(case) = stored.case.parse()
        {
            // Numbers that this version has no column for stay in the file.
            let known = stored
                .numbers
                .iter()
                .filter_map(|(name, &number)| Some((job::column(name)?, number)));
            return Self::Finished((case, stored.replicate), known.collect());
        }
        match serde_json::from_slice(bytes) {
            Ok(Versioned { format }) if format > FORMAT => Self::Newer(format),
            _ => Self::Torn,
        }
    }
}

/// The line for `job`. Its parameters are there for people: the program goes by `case`.
pub fn write(spec: &Spec, job: Job, record: &Record) -> Vec<u8> {
    #[derive(Serialize)]
    struct Written<P, N> {
        format: u32,
        case: String,
        replicate: u32,
        seed: u64,
        parameters: P,
        numbers: N,
    }
    let parameters =
        spec.columns.iter().filter_map(|column| Some((column.name(), column.of(job.case)?)));
    let written = Written {
        format: FORMAT,
        case: job.case.identity.to_string(),
        replicate: job.replicate,
        seed: spec.seed,
        parameters: Object(parameters.collect()),
        numbers: Object(record.iter().collect()),
    };
    serde_json::to_vec(&written).expect("names are text, and numbers are finite")
}

/// Pairs that are written as a JSON object, in their own order.
struct Object<K, V>(Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Object<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
