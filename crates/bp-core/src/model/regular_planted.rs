//! The regular planted model: every node has degree d, and equal groups mix in the ratio ε = c_out / c_in.
//!
//! A fraction (q − 1) ε / (1 + (q − 1) ε) of each group's edges leave it, as nearly as whole numbers allow,
//! and are shared evenly among the other groups. Otherwise the graph is uniformly random. That is the block
//! model given its degrees, so it has the same posterior. But an edge leads to d − 1 others, and not to c:
//!
//! ```text
//! (d − 1) λ² = 1        λ = (1 − ε) / (1 + (q − 1) ε)
//! ```
//!
//! It is drawn as a configuration model. Each end of each edge is given a group, each group's nodes are
//! dealt to its ends, and loops and repeats are removed by exchanging two ends of one group.

use rand::{RngExt, seq::SliceRandom};
use rustc_hash::FxHashMap;

use super::{Degrees, RandomRegular};
use crate::numeric::pick;
use crate::partition::renaming::pairs;
use crate::{BlockModel, Ensemble, Generator, Graph, Group, Labels, ModelError};

/// Removing loops and repeats leaves a bias that vanishes when n is large beside d. So this many
/// further exchanges are tried for each edge, up to d⁴ edges.
const MIXING: usize = 10;

/// Where a block is nearly full, the last repeat may need one exchange of all those possible. So a draw
/// begins again only after this many tries for each edge, and gives up after as many draws.
const PATIENCE: usize = 200;

/// Regular graphs with planted groups.
#[derive(Clone, Debug)]
pub struct RegularPlanted {
    /// The same graphs with no groups.
    null: RandomRegular,
    degree: f64,
    parameters: BlockModel,
}

impl RegularPlanted {
    /// Every node has this `degree`, and the groups are equal, with ε = `ratio`.
    pub fn new(groups: usize, degree: f64, ratio: f64) -> Result<Self, ModelError> {
        let parameters = BlockModel::planted(groups, degree, ratio)?;
        Ok(Self { null: RandomRegular::new(groups, degree)?, degree, parameters })
    }

    /// How many edges leave each group, if the groups have these `counts` of nodes and a simple graph
    /// can have so many.
    fn leaving(&self, counts: &[usize]) -> Result<Vec<usize>, ModelError> {
        let (d, q, nodes) = (self.degree as usize, counts.len(), counts.iter().sum::<usize>());
        let (least, c_out) =
            (counts.iter().copied().min().unwrap_or(0), self.parameters.affinity().get(0, 1));
        let expected = (c_out * (nodes * (q - 1)) as f64 / (q * q) as f64).min((d * least) as f64);
        let too_dense = |edges: usize, pairs: usize| {
            Err(ModelError::TooDense {
                affinity: (nodes * edges).div_ceil(pairs.max(1)) as f64,
                nodes,
            })
        };
        let of_group = |&count: &usize| {
            // The ends that stay inside must pair up.
            let odd = d * count % 2;
            let leaving = odd + 2 * ((expected - odd as f64) / 2.0).round().max(0.0) as usize;
            match d * count - leaving {
                _ if odd == 1 && c_out == 0.0 => {
                    Err(ModelError::IsolatedGroup { nodes: count, degree: self.degree })
                }
                inside if inside > count * (count - 1) => too_dense(inside, count * (count - 1)),
                _ if leaving > (q - 1) * least * least => {
                    too_dense(leaving, (q - 1) * least * least)
                }
                _ => Ok(leaving),
            }
        };
        counts.iter().map(of_group).collect()
    }
}

impl Ensemble for RegularPlanted {
    fn parameters(&self) -> &BlockModel {
        &self.parameters
    }

    fn degrees(&self) -> Degrees {
        Degrees::Regular
    }

    fn check(&self, nodes: usize) -> Result<(), ModelError> {
        self.null.check(nodes)?;
        self.leaving(&self.parameters.group_counts(nodes)?).map(drop)
    }

    fn draw(&self, nodes: usize, rng: &mut Generator) -> Result<(Graph, Labels), ModelError> {
        self.null.check(nodes)?;
        let (d, counts) = (self.degree as usize, self.parameters.group_counts(nodes)?);
        let (leaving, labels) = (self.leaving(&counts)?, self.parameters.deal(nodes, rng)?);
        for _ in 0..PATIENCE {
            let mut pairing =
                Pairing::new(groups_of_ends(d, &counts, &leaving, rng), &labels, d, rng);
            if pairing.make_simple(rng) {
                for _ in 0..MIXING * (nodes * d / 2).min(d.saturating_pow(4)) {
                    pairing.try_exchange(rng.random_range(0..nodes * d), rng);
                }
                return Ok((Graph::new(nodes, pairing.ends.as_chunks().0), labels));
            }
        }
        Err(ModelError::Degree { nodes, degree: self.degree })
    }

    /// It also holds each end's group and place, and a hash table of the edges.
    fn memory(&self, nodes: f64, edges: f64) -> f64 {
        16.0 * nodes + 72.0 * edges
    }
}

/// The group of each end, where ends 2e and 2e + 1 are those of edge e.
fn groups_of_ends(
    d: usize,
    counts: &[usize],
    leaving: &[usize],
    rng: &mut Generator,
) -> Vec<Group> {
    let (q, mut ends) = (counts.len(), Vec::new());
    let mut join = |pair: [usize; 2], edges: usize| {
        ends.extend(std::iter::repeat_n(pair.map(|a| a as Group), edges).flatten());
    };
    (0..q).for_each(|a| join([a, a], (d * counts[a] - leaving[a]) / 2));
    let each = leaving.iter().min().map_or(0, |least| least / (q - 1));
    pairs(q).for_each(|pair| join(pair, each));
    // The rest join random groups. Serving the one with the most left first leaves none without a partner.
    let mut left = Vec::from_iter(leaving.iter().map(|count| count - each * (q - 1)));
    while let Some(a) = (0..q).filter(|&a| left[a] > 0).max_by_key(|&a| left[a]) {
        let others = (left.iter().sum::<usize>() - left[a]) as f64;
        let b = pick((0..q).map(|b| if b == a { 0.0 } else { left[b] as f64 / others }), rng);
        join([a, b], 1);
        (left[a], left[b]) = (left[a] - 1, left[b] - 1);
    }
    ends
}

/// A multigraph whose ends each keep their group.
struct Pairing {
    /// The node at each end.
    ends: Vec<u32>,
    group_of_end: Vec<Group>,
    ends_of_group: Vec<Vec<u32>>,
    /// How many edges join each pair.
    multiplicity: FxHashMap<[u32; 2], u32>,
}

impl Pairing {
    /// Deals each node at random to d of the ends of its group.
    fn new(group_of_end: Vec<Group>, labels: &Labels, d: usize, rng: &mut Generator) -> Self {
        let mut ends_of_group = vec![Vec::new(); labels.groups()];
        (0..).zip(&group_of_end).for_each(|(end, &a)| ends_of_group[usize::from(a)].push(end));
        ends_of_group.iter_mut().for_each(|ends| ends.shuffle(rng));
        let (mut ends, mut dealt) = (vec![0; group_of_end.len()], vec![0; labels.groups()]);
        for (node, a) in (0..).zip(labels.as_slice().iter().map(|&a| usize::from(a))) {
            ends_of_group[a][dealt[a]..][..d].iter().for_each(|&end| ends[end as usize] = node);
            dealt[a] += d;
        }
        let multiplicity = FxHashMap::with_capacity_and_hasher(ends.len() / 2, Default::default());
        Self { ends, group_of_end, ends_of_group, multiplicity }
    }

    /// Enters the edges, and removes every loop and repeat, unless that takes too long.
    fn make_simple(&mut self, rng: &mut Generator) -> bool {
        let edges = self.ends.len() / 2;
        let mut suspects = Vec::from_iter((0..edges).filter(|&edge| self.enter(edge)));
        for _ in 0..=PATIENCE * edges {
            let Some(last) = suspects.len().checked_sub(1) else { return true };
            suspects.swap(last, rng.random_range(0..=last));
            let (edge, pair @ [i, j]) = (suspects[last], self.pair(suspects[last]));
            match i == j || self.multiplicity[&pair] > 1 {
                true => suspects.extend(self.try_exchange(2 * edge + rng.random_range(0..2), rng)),
                false => suspects.truncate(last),
            }
        }
        false
    }

    /// Exchanges the node at an `end` with that at a random end of its group, unless that adds to the loops
    /// and repeats. Returns the other edge if it has changed.
    fn try_exchange(&mut self, end: usize, rng: &mut Generator) -> Option<usize> {
        let alike = &self.ends_of_group[usize::from(self.group_of_end[end])];
        let other = alike[rng.random_range(0..alike.len())] as usize;
        let mut exchange = || {
            let removed = [end, other].map(|end| i32::from(self.remove(end / 2)));
            self.ends.swap(end, other);
            let added = [end, other].map(|end| i32::from(self.enter(end / 2)));
            added[0] + added[1] - removed[0] - removed[1]
        };
        if end / 2 != other / 2 && exchange() > 0 {
            exchange();
            return None;
        }
        Some(other / 2)
    }

    /// Counts an edge, and says whether it is a loop or a repeat.
    fn enter(&mut self, edge: usize) -> bool {
        let pair @ [i, j] = self.pair(edge);
        let count = self.multiplicity.entry(pair).or_insert(0);
        *count += 1;
        i == j || *count > 1
    }

    /// Stops counting it, and says whether it was one.
    fn remove(&mut self, edge: usize) -> bool {
        let pair @ [i, j] = self.pair(edge);
        let others = self.multiplicity.remove(&pair).expect("the edge was entered") - 1;
        self.multiplicity.extend((others > 0).then_some((pair, others)));
        i == j || others > 0
    }

    fn pair(&self, edge: usize) -> [u32; 2] {
        let [i, j] = [self.ends[2 * edge], self.ends[2 * edge + 1]];
        [i.min(j), i.max(j)]
    }
}
