//! Simple graphs, whose edges may have directions or marks, and whose nodes may be in snapshots.

mod adjacency_list;
mod regular;
pub(crate) mod rewiring;
mod snapshots;
pub mod strength;
mod subgraph;
mod weight_bins;

pub(crate) use adjacency_list::AdjacencyList;
pub use subgraph::Subgraph;
pub use weight_bins::WeightBins;

/// A graph with no loops or repeated edges. Only directed models look at its directions.
///
/// Its edges are kept sorted, so nothing about how they were drawn or listed reaches a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    nodes: usize,
    edges: Vec<[u32; 2]>,
    directions: Option<Vec<Direction>>,
    /// How many marks there are, and for each edge [i, j] those of i → j and of j → i. There are none
    /// unless they tell edges apart.
    marks: Option<(usize, Vec<[Mark; 2]>)>,
    snapshots: usize,
}

/// What kind of edge an edge is, from 0: its sign, or the rank of its weight.
pub type Mark = u8;

/// Which way an edge points, as seen from one of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Both ways, like every edge of an undirected graph.
    Both,
    /// Away from that end.
    Out,
    /// Towards it.
    In,
}

impl Direction {
    /// As seen from the other end.
    pub fn reversed(self) -> Self {
        match self {
            Self::Both => Self::Both,
            Self::Out => Self::In,
            Self::In => Self::Out,
        }
    }
}

impl Graph {
    /// The graph on nodes `0..nodes` that joins the given pairs. Loops and repeats are dropped.
    ///
    /// # Panics
    /// If a pair names a node outside `0..nodes`.
    pub fn new(nodes: usize, pairs: &[[u32; 2]]) -> Self {
        let ordered = || pairs.iter().map(|&[i, j]| [i.min(j), i.max(j)]);
        assert!(ordered().all(|[_, j]| (j as usize) < nodes), "an edge ends outside 0..{nodes}");

        // A subgraph's edges are in order already.
        let mut edges =
            if ordered().is_sorted() { ordered().collect() } else { sorted(nodes, ordered()) };
        edges.retain(|[i, j]| i != j);
        edges.dedup();
        Self { nodes, edges, directions: None, marks: None, snapshots: 1 }
    }

    /// The graph of the arcs `[from, to]`. Two opposite arcs make one edge.
    ///
    /// # Panics
    /// If an arc names a node outside `0..nodes`.
    pub fn directed(nodes: usize, arcs: &[[u32; 2]]) -> Self {
        let graph = Self::new(nodes, arcs);
        let mut directions = vec![None; graph.edges.len()];
        for &[i, j] in arcs {
            let Some(edge) = graph.find([i, j]) else { continue };
            let direction = if i < j { Direction::Out } else { Direction::In };
            directions[edge] = Some(if directions[edge].is_none_or(|old| old == direction) {
                direction
            } else {
                Direction::Both
            });
        }
        Self { directions: Some(directions.into_iter().flatten().collect()), ..graph }
    }

    /// The undirected graph of these pairs, whose marks are in `0..count`.
    ///
    /// # Panics
    /// If a node or a mark is out of range.
    pub fn marked(nodes: usize, count: usize, pairs: &[([u32; 2], Mark)]) -> Self {
        Self::new(nodes, &Vec::from_iter(pairs.iter().map(|link| link.0))).with_marks(count, pairs)
    }

    /// The graph of these arcs, whose marks are in `0..count`. Two opposite arcs each keep their own.
    ///
    /// # Panics
    /// If a node or a mark is out of range.
    pub fn directed_marked(nodes: usize, count: usize, arcs: &[([u32; 2], Mark)]) -> Self {
        Self::directed(nodes, &Vec::from_iter(arcs.iter().map(|arc| arc.0))).with_marks(count, arcs)
    }

    fn with_marks(self, count: usize, links: &[([u32; 2], Mark)]) -> Self {
        assert!(links.iter().all(|&(_, mark)| usize::from(mark) < count), "a mark is unknown");
        let marks = (count > 1).then(|| {
            let mut marks = vec![[0; 2]; self.edges.len()];
            for &([i, j], mark) in links {
                match self.find([i, j]) {
                    Some(edge) if self.is_directed() => marks[edge][usize::from(i > j)] = mark,
                    Some(edge) => marks[edge] = [mark; 2],
                    None => {}
                }
            }
            (count, marks)
        });
        Self { marks, ..self }
    }

    /// The same graph as so many snapshots of the same individuals: node t n + i is individual i at
    /// time t. Only dynamic models look at that.
    ///
    /// # Panics
    /// If the nodes do not divide evenly.
    pub fn in_snapshots(self, snapshots: usize) -> Self {
        assert!(self.nodes.is_multiple_of(snapshots), "the snapshots differ in size");
        Self { snapshots, ..self }
    }

    /// The number of snapshots, T, which is 1 for a static graph.
    pub fn snapshots(&self) -> usize {
        self.snapshots
    }

    /// The nodes of one snapshot.
    pub fn individuals(&self) -> usize {
        self.nodes / self.snapshots
    }

    /// How many marks its edges may have, which is 1 if they are all alike.
    pub fn mark_count(&self) -> usize {
        self.marks.as_ref().map_or(1, |(count, _)| *count)
    }

    /// Each edge with its mark or, if they have directions, each arc.
    pub fn marked_edges(&self) -> impl Iterator<Item = ([u32; 2], Mark)> {
        self.edges.iter().zip(self.marks_each_way()).flat_map(|(&[i, j], [out, back])| {
            let back = back.filter(|_| self.is_directed());
            [out.map(|mark| ([i, j], mark)), back.map(|mark| ([j, i], mark))].into_iter().flatten()
        })
    }

    /// For each edge [i, j], the marks of i → j and of j → i, where there is such an arc.
    pub(crate) fn marks_each_way(&self) -> impl Iterator<Item = [Option<Mark>; 2]> {
        self.directions().enumerate().map(|(edge, direction)| {
            let [out, back] = self.marks.as_ref().map_or([0; 2], |(_, marks)| marks[edge]);
            [
                (direction != Direction::In).then_some(out),
                (direction != Direction::Out).then_some(back),
            ]
        })
    }

    /// How many edges have each mark or, if they have directions, how many arcs.
    pub fn edges_by_mark(&self) -> Vec<f64> {
        let Some((count, _)) = self.marks else { return vec![self.links() as f64] };
        let mut counts = vec![0.0; count];
        self.marked_edges().for_each(|(_, mark)| counts[usize::from(mark)] += 1.0);
        counts
    }

    /// Whether there is an arc from i to j. An edge with no direction runs both directions.
    pub fn has_arc(&self, [i, j]: [u32; 2]) -> bool {
        let away = if i < j { Direction::In } else { Direction::Out };
        self.find([i, j])
            .is_some_and(|edge| self.directions.as_ref().is_none_or(|w| w[edge] != away))
    }

    /// Each edge once or, if they have directions, each arc.
    pub fn each_link(&self) -> impl Iterator<Item = [u32; 2]> {
        self.arcs().filter(|[i, j]| self.is_directed() || i < j)
    }

    /// The graph of these `links`, which are arcs if this one has directions.
    pub(crate) fn with_links(&self, nodes: usize, links: &[[u32; 2]]) -> Self {
        (if self.is_directed() { Self::directed } else { Self::new })(nodes, links)
    }

    /// The same, with as many marks as this one has.
    pub(crate) fn with_marked_links(&self, nodes: usize, links: &[([u32; 2], Mark)]) -> Self {
        let build = if self.is_directed() { Self::directed_marked } else { Self::marked };
        build(nodes, self.mark_count(), links)
    }

    /// The same graph with only the edges [i, j] that `are_kept`.
    pub(crate) fn with_edges_that(&self, are_kept: impl Fn([u32; 2]) -> bool) -> Self {
        fn only<T: Copy>(items: &[T], kept: &[bool]) -> Vec<T> {
            items.iter().zip(kept).filter(|item| *item.1).map(|item| *item.0).collect()
        }
        let kept = Vec::from_iter(self.edges.iter().map(|&edge| are_kept(edge)));
        Self {
            edges: only(&self.edges, &kept),
            directions: self.directions.as_ref().map(|directions| only(directions, &kept)),
            marks: self.marks.as_ref().map(|(count, marks)| (*count, only(marks, &kept))),
            ..*self
        }
    }

    /// The out-degree of each node, and its in-degree. An edge with no direction counts in both.
    pub(crate) fn degrees_each_way(&self) -> [Vec<u32>; 2] {
        let mut degrees = [0, 1].map(|_| vec![0; self.nodes]);
        self.arcs().for_each(|arc| (0..2).for_each(|k| degrees[k][arc[k] as usize] += 1));
        degrees
    }

    /// The place of the edge between i and j, if there is one.
    pub(crate) fn find(&self, [i, j]: [u32; 2]) -> Option<usize> {
        self.edges.binary_search(&[i.min(j), i.max(j)]).ok()
    }

    /// Whether its edges have directions.
    pub fn is_directed(&self) -> bool {
        self.directions.is_some()
    }

    /// Which way each edge [i, j] points, as seen from i.
    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        (0..self.edges.len()).map(|edge| {
            self.directions.as_ref().map_or(Direction::Both, |directions| directions[edge])
        })
    }

    /// The arcs `[from, to]`. An edge with no direction makes two.
    pub fn arcs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.edges.iter().zip(self.directions()).flat_map(|(&[i, j], direction)| {
            [
                (direction != Direction::In).then_some([i, j]),
                (direction != Direction::Out).then_some([j, i]),
            ]
            .into_iter()
            .flatten()
        })
    }

    /// What a model must account for one by one: the edges or, if they have directions, the arcs.
    pub fn links(&self) -> usize {
        if self.is_directed() { self.arcs().count() } else { self.edges.len() }
    }

    /// The number of nodes, n.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// The m edges `[i, j]`, with i < j, in increasing order.
    pub fn edges(&self) -> &[[u32; 2]] {
        &self.edges
    }

    /// The mean degree, 2m/n.
    pub fn mean_degree(&self) -> f64 {
        2.0 * self.edges.len() as f64 / self.nodes.max(1) as f64
    }

    /// The share of the pairs within a snapshot that are joined. With directions the pairs are ordered.
    pub fn density(&self) -> f64 {
        self.density_as(self.is_directed())
    }

    /// The same as a model sees it that `is_directed` or not, whatever the graph is.
    pub(crate) fn density_as(&self, is_directed: bool) -> f64 {
        let ends = if is_directed { self.arcs().count() } else { 2 * self.edges.len() };
        ends as f64 / (self.nodes as f64 * (self.individuals() as f64 - 1.0)).max(1.0)
    }

    /// The graph of the edges that are absent within each snapshot, or of the arcs. It has no marks.
    pub(crate) fn complement(&self, of_arcs: bool) -> Self {
        let (n, mut present) =
            (self.individuals() as u32, self.edges.iter().zip(self.directions()).peekable());
        let (mut edges, mut directions) = (Vec::new(), Vec::new());
        for pair in
            (0..self.nodes as u32).flat_map(|i| (i + 1..(i / n + 1) * n).map(move |j| [i, j]))
        {
            let direction = match present.next_if(|(edge, _)| **edge == pair) {
                Some((_, direction)) if of_arcs && direction != Direction::Both => {
                    direction.reversed()
                }
                Some(_) => continue,
                None => Direction::Both,
            };
            edges.push(pair);
            directions.extend(of_arcs.then_some(direction));
        }
        Self { edges, directions: of_arcs.then_some(directions), marks: None, ..*self }
    }

    /// The mean number of further edges at the end of an edge, ⟨d²⟩/⟨d⟩ − 1.
    pub fn excess_degree(&self) -> f64 {
        let squares: f64 = self.degrees().iter().map(|&d| f64::from(d) * f64::from(d)).sum();
        (squares / (2 * self.edges.len()).max(1) as f64 - 1.0).max(0.0)
    }

    /// The degree of each node.
    pub fn degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.nodes];
        self.edges.as_flattened().iter().for_each(|&i| degrees[i as usize] += 1);
        degrees
    }
}

/// A counting sort on the first end leaves only each node's few edges to order.
fn sorted(nodes: usize, pairs: impl ExactSizeIterator<Item = [u32; 2]> + Clone) -> Vec<[u32; 2]> {
    let (mut next, mut edges) = (vec![0u32; nodes + 1], vec![[0; 2]; pairs.len()]);
    pairs.clone().for_each(|[i, _]| next[i as usize + 1] += 1);
    (0..nodes).for_each(|i| next[i + 1] += next[i]);
    for [i, j] in pairs {
        edges[next[i as usize] as usize] = [i, j];
        next[i as usize] += 1;
    }
    for row in edges.chunk_by_mut(|e, f| e[0] == f[0]) {
        row.sort_unstable_by_key(|&[_, j]| j);
    }
    edges
}

/// The nodes from the highest degree to the lowest. Loops over neighbours run fastest in this
/// order, because the processor can then predict where each one ends.
pub(crate) fn by_falling_degree(degrees: &[u32]) -> Vec<u32> {
    let mut next = vec![0; degrees.iter().max().map_or(0, |&d| d as usize + 1)];
    degrees.iter().for_each(|&d| next[d as usize] += 1);
    let mut before = 0;
    for count in next.iter_mut().rev() {
        (*count, before) = (before, before + *count);
    }
    let mut order = vec![0; degrees.len()];
    for (node, &d) in degrees.iter().enumerate() {
        order[next[d as usize]] = node as u32;
        next[d as usize] += 1;
    }
    order
}
