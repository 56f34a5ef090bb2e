//! Sharing a sweep's jobs out among processes that never talk to each other.
//!
//! The shares depend on the spec alone, so every shard works them out alike, whatever is done.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::fmt;
use std::str::FromStr;

use super::{Case, Identity, Job};

pub const MAX_SHARDS: usize = 100_000;

/// Share I of N, counting from 0. It is made from its text: `"0/4".parse()`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

/// Jobs that must go to one shard, because the results of some decide whether the others are run.
type Unit = (Identity, Option<u32>);

fn unit(job: &Job) -> Unit {
    (job.case.family, (!job.case.is_adaptive()).then_some(job.replicate))
}

/// Which shard each job belongs to.
pub struct Shares(HashMap<Unit, usize>);

impl Shares {
    /// The costliest unit goes first, each to the shard that has least so far.
    pub fn new(cases: &[Case], count: usize) -> Self {
        let (mut costs, mut seen) = (HashMap::<Unit, u64>::new(), HashSet::new());
        for job in
            cases.iter().flat_map(Case::jobs).filter(|job| seen.insert((unit(job), job.id())))
        {
            *costs.entry(unit(&job)).or_default() += job.weight();
        }
        // Among equals, a case's replicates come together, and so go to different shards.
        let mut units: Vec<(Reverse<u64>, Unit)> =
            costs.into_iter().map(|(unit, cost)| (Reverse(cost), unit)).collect();
        units.sort_unstable();

        let mut loads: BinaryHeap<Reverse<(u64, usize)>> =
            (0..count).map(|shard| Reverse((0, shard))).collect();
        let assign = |(Reverse(cost), unit)| {
            let mut lightest = loads.peek_mut().expect("there is a shard");
            lightest.0.0 += cost;
            (unit, lightest.0.1)
        };
        Self(units.into_iter().map(assign).collect())
    }

    pub fn owner(&self, job: &Job) -> usize {
        self.0[&unit(job)]
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let parts =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        match parts {
            Some((index, count @ ..=MAX_SHARDS)) if index < count => Ok(Self { index, count }),
            _ => anyhow::bail!("write I/N, with I from 0 to N − 1 and N at most {MAX_SHARDS}"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
