//! A multigraph whose nodes may stand for whole groups, with the totals that the model needs of each.

use std::ops::{Add, AddAssign, Sub};

use crate::Graph;
use crate::numeric::buffer::prefetch;

/// What is read at random for more nodes than this is asked for in advance.
pub const CACHED: usize = 1 << 16;

/// Some edges between the same two nodes, with the sum of their marks' scores. A mark scores from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Links {
    pub count: f32,
    pub score: f32,
}

/// Of a node or a group.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// N_a
    pub nodes: f64,
    /// D_a, in which an edge inside counts twice.
    pub degree: f64,
    /// e_a, the edges inside, and the sum of their scores.
    pub links: f64,
    pub score: f64,
}

/// Of the whole graph.
#[derive(Clone, Copy, Debug)]
pub struct Whole {
    pub nodes: f64,
    pub edges: f64,
    /// The share of the pairs that are joined, or 0 if a pair may have any number of edges.
    pub density: f64,
    /// The mean and the variance of the edges' scores.
    pub mean_score: f64,
    pub score_variance: f64,
}

pub struct Network {
    pub whole: Whole,
    pub totals: Vec<Totals>,
    /// Node i has the arcs from `starts[i]` to `starts[i + 1]`.
    pub starts: Vec<usize>,
    pub arcs: Vec<(u32, Links)>,
    /// For each node, the 2m of the part of the graph in which its edges would fall by chance.
    pub scales: Vec<f32>,
}

/// Groups numbered from 0, of which none is empty.
#[derive(Clone, Debug)]
pub struct Partition {
    pub groups: usize,
    pub of_node: Vec<u32>,
}

/// The links from one node to each group, gathered in time that does not grow with the number of groups.
pub struct Gathered {
    to_group: Vec<Links>,
    touched: Vec<u32>,
}

impl Network {
    /// That of the nodes of `graph` that have an edge, and their numbers there.
    pub fn of_graph(graph: &Graph) -> (Self, Vec<u32>) {
        let degrees = graph.degrees();
        let members =
            Vec::from_iter((0..graph.nodes() as u32).filter(|&i| degrees[i as usize] > 0));
        // Each node's number lies beside the place of its next arc, so that an edge reads at random once.
        let (mut cursors, mut starts) = (vec![[0; 2]; graph.nodes()], vec![0]);
        for (k, &node) in members.iter().enumerate() {
            cursors[node as usize] = [k as u32, starts[k] as u32];
            starts.push(starts[k] + degrees[node as usize] as usize);
        }
        let highest = (graph.mark_count() - 1).max(1) as f32;
        let (mut arcs, mut moments) = (vec![Default::default(); 2 * graph.edges().len()], [0.0; 2]);
        for (&[i, j], marks) in graph.edges().iter().zip(graph.marks_each_way()) {
            let both = [marks[0].or(marks[1]), marks[1].or(marks[0])]
                .map(|mark| f32::from(mark.unwrap_or(0)));
            let links = Links { count: 1.0, score: both[0].midpoint(both[1]) / highest };
            moments =
                [moments[0] + f64::from(links.score), moments[1] + f64::from(links.score).powi(2)];
            for (from, to) in [(i as usize, j as usize), (j as usize, i as usize)] {
                arcs[cursors[from][1] as usize] = (cursors[to][0], links);
                cursors[from][1] += 1;
            }
        }
        let (n, m) = (members.len() as f64, graph.edges().len() as f64);
        let whole = Whole {
            nodes: n,
            edges: m,
            density: 2.0 * m / (n * (n - 1.0)),
            mean_score: moments[0] / m,
            score_variance: moments[1] / m - (moments[0] / m).powi(2),
        };
        let alone = |&node: &u32| Totals {
            nodes: 1.0,
            degree: degrees[node as usize].into(),
            ..Totals::default()
        };
        let (totals, scales) =
            (members.iter().map(alone).collect(), vec![2.0 * m as f32; members.len()]);
        (Self { whole, totals, starts, arcs, scales }, members)
    }

    pub fn nodes(&self) -> usize {
        self.totals.len()
    }

    pub fn has_links(&self) -> bool {
        !self.arcs.is_empty()
    }

    #[inline]
    pub fn arcs_of(&self, node: usize) -> &[(u32, Links)] {
        &self.arcs[self.starts[node]..self.starts[node + 1]]
    }

    /// Asks for a node's arcs and totals. Five arcs fill a line of the cache.
    pub fn prefetch(&self, node: usize) {
        (self.starts[node]..self.starts[node + 1])
            .step_by(5)
            .for_each(|arc| prefetch(&self.arcs, arc));
        prefetch(&self.totals, node);
    }

    /// Asks for the entries of a node's neighbours in an array `of_node`.
    #[inline]
    pub fn prefetch_neighbours(&self, node: usize, of_node: &[u32]) {
        self.arcs_of(node).iter().for_each(|&(other, _)| prefetch(of_node, other as usize));
    }

    pub fn totals_of(&self, partition: &Partition) -> Vec<Totals> {
        let mut totals = vec![Totals::default(); partition.groups];
        for (node, &a) in partition.of_node.iter().enumerate() {
            let mut inside = Links::default();
            let arcs =
                self.arcs_of(node).iter().filter(|(j, _)| partition.of_node[*j as usize] == a);
            arcs.for_each(|&(_, links)| inside += links);
            totals[a as usize] = totals[a as usize] + self.totals[node].with(inside, 0.5);
        }
        totals
    }

    /// The network with a node for each group.
    pub fn contracted(&self, partition: &Partition) -> Self {
        let mut order = Vec::from_iter(0..self.nodes() as u32);
        order.sort_unstable_by_key(|&node| (partition.of_node[node as usize], node));
        let (totals, starts, arcs, scales) =
            (Vec::new(), vec![0], Vec::with_capacity(self.arcs.len()), Vec::new());
        let (mut network, mut gathered) =
            (Self { totals, starts, arcs, scales, ..*self }, Gathered::new(partition.groups));
        let is_same =
            |i: &u32, j: &u32| partition.of_node[*i as usize] == partition.of_node[*j as usize];
        let large = if self.nodes() > CACHED { &order[..] } else { &[] };
        let (mut later, mut sooner) = (large.iter().skip(6), large.iter().skip(2));
        for (a, members) in (0..).zip(order.chunk_by(is_same)) {
            gathered.clear();
            let mut totals = Totals::default();
            for &node in members {
                later.next().inspect(|&&soon| self.prefetch(soon as usize));
                sooner
                    .next()
                    .inspect(|&&soon| self.prefetch_neighbours(soon as usize, &partition.of_node));
                gathered.add(self.arcs_of(node as usize), &partition.of_node);
                totals = totals + self.totals[node as usize];
            }
            network.arcs.extend(gathered.iter().filter(|&(b, _)| b != a));
            network.starts.push(network.arcs.len());
            network.totals.push(totals.with(gathered.to(a), 0.5));
            network.scales.push(self.scales[members[0] as usize]);
        }
        network
    }

    /// Only the edges inside the groups, each of which is then a graph of its own.
    pub fn within(&self, partition: &Partition) -> Self {
        let (mut arcs, mut starts, mut totals) =
            (Vec::with_capacity(self.arcs.len()), vec![0], self.totals.clone());
        let mut of_group = vec![0.0; partition.groups];
        for (node, &a) in partition.of_node.iter().enumerate() {
            arcs.extend(
                self.arcs_of(node).iter().filter(|(j, _)| partition.of_node[*j as usize] == a),
            );
            totals[node].degree = 2.0 * totals[node].links + degree(&arcs[starts[node]..]);
            of_group[a as usize] += totals[node].degree;
            starts.push(arcs.len());
        }
        let scales = partition.of_node.iter().map(|&a| of_group[a as usize] as f32).collect();
        Self { totals, starts, arcs, scales, ..*self }
    }

    /// Only the edges between the groups, each of which is then one node. Their marks are dropped.
    pub fn between(&self, partition: &Partition) -> Self {
        let mut network = self.contracted(partition);
        network.arcs.iter_mut().for_each(|(_, links)| links.score = 0.0);
        for a in 0..network.nodes() {
            network.totals[a] =
                Totals { nodes: 1.0, degree: degree(network.arcs_of(a)), ..Totals::default() };
        }
        let (nodes, edges) = (network.nodes() as f64, degree(&network.arcs) / 2.0);
        network.scales.fill(2.0 * edges as f32);
        Self {
            whole: Whole { nodes, edges, density: 0.0, mean_score: 0.0, score_variance: 0.0 },
            ..network
        }
    }
}

fn degree(arcs: &[(u32, Links)]) -> f64 {
    arcs.iter().map(|(_, links)| f64::from(links.count)).sum()
}

impl Partition {
    /// From labels of any numbers. The groups are numbered in order of their first nodes.
    pub fn new(mut of_node: Vec<u32>) -> Self {
        let (mut numbers, mut groups) =
            (vec![u32::MAX; of_node.iter().max().map_or(0, |&a| a as usize + 1)], 0);
        for a in &mut of_node {
            if numbers[*a as usize] == u32::MAX {
                (numbers[*a as usize], groups) = (groups, groups + 1);
            }
            *a = numbers[*a as usize];
        }
        Self { groups: groups as usize, of_node }
    }

    pub fn singletons(nodes: usize) -> Self {
        Self { groups: nodes, of_node: (0..nodes as u32).collect() }
    }

    /// These groups, once they are grouped in turn by a `coarser` partition.
    pub fn then(&self, coarser: &Self) -> Self {
        Self {
            groups: coarser.groups,
            of_node: self.of_node.iter().map(|&a| coarser.of_node[a as usize]).collect(),
        }
    }
}

impl Gathered {
    pub fn new(groups: usize) -> Self {
        Self { to_group: vec![Links::default(); groups], touched: Vec::new() }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.touched.drain(..).for_each(|a| self.to_group[a as usize] = Links::default());
    }

    /// Adds some `arcs`, whose ends are in the groups that `of_node` gives.
    #[inline]
    pub fn add(&mut self, arcs: &[(u32, Links)], of_node: &[u32]) {
        // Whether a group is new is a coin toss, so it is not branched on. Nor does a random read wait for it.
        let first = self.touched.len();
        self.touched.extend(arcs.iter().map(|&(node, links)| {
            let a = of_node[node as usize];
            let total = &mut self.to_group[a as usize];
            let if_new = a | u32::from(total.count != 0.0).wrapping_neg();
            *total += links;
            if_new
        }));
        let mut length = first;
        for k in first..self.touched.len() {
            let a = self.touched[k];
            self.touched[length] = a;
            length += usize::from(a != u32::MAX);
        }
        self.touched.truncate(length);
    }

    #[inline]
    pub fn prefetch(&self, group: u32) {
        prefetch(&self.to_group, group as usize);
    }

    #[inline]
    pub fn to(&self, group: u32) -> Links {
        self.to_group[group as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, Links)> {
        self.touched.iter().map(|&a| (a, self.to(a)))
    }
}

impl Totals {
    /// With so many `times` these `links` more inside.
    pub fn with(self, links: Links, times: f64) -> Self {
        Self {
            links: self.links + times * f64::from(links.count),
            score: self.score + times * f64::from(links.score),
            ..self
        }
    }
}

impl AddAssign for Links {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = Self { count: self.count + other.count, score: self.score + other.score };
    }
}

impl Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (nodes, degree) = (self.nodes + other.nodes, self.degree + other.degree);
        Self { nodes, degree, links: self.links + other.links, score: self.score + other.score }
    }
}

impl Sub for Totals {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let (nodes, degree) = (self.nodes - other.nodes, self.degree - other.degree);
        Self { nodes, degree, links: self.links - other.links, score: self.score - other.score }
    }
}
