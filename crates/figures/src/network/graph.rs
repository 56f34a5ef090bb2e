//! The neighbours, distances and components of the nodes that are drawn.

pub(super) struct Graph {
    pub neighbours: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(nodes: usize, links: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut neighbours = vec![Vec::new(); nodes];
        for [a, b] in links {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        Self { neighbours }
    }

    pub fn nodes(&self) -> usize {
        self.neighbours.len()
    }

    /// Each link, once.
    pub fn links(&self) -> impl Iterator<Item = [usize; 2]> {
        let lists = self.neighbours.iter().enumerate();
        lists.flat_map(|(a, list)| list.iter().filter(move |&&b| a < b).map(move |&b| [a, b]))
    }

    /// The subgraph induced by `nodes`, which are in ascending order.
    pub fn induced(&self, nodes: &[usize]) -> Self {
        let place = |node: &usize| nodes.binary_search(node).ok();
        let list = |&node: &usize| self.neighbours[node].iter().filter_map(place).collect();
        Self { neighbours: nodes.iter().map(list).collect() }
    }

    /// The largest first, each in ascending order.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let (mut steps, mut components) = (vec![None; self.nodes()], Vec::new());
        for node in 0..self.nodes() {
            if steps[node].is_none() {
                let mut members = self.breadth_first(node, &mut steps);
                members.sort_unstable();
                components.push(members);
            }
        }
        components.sort_by_key(|members| std::cmp::Reverse(members.len()));
        components
    }

    /// The number of steps to each node. One that cannot be reached is just past the farthest.
    pub fn distances(&self, from: usize) -> Vec<f64> {
        let mut steps = vec![None; self.nodes()];
        self.breadth_first(from, &mut steps);
        let beyond = steps.iter().flatten().max().map_or(0, |most| most + 1);
        steps.into_iter().map(|steps| f64::from(steps.unwrap_or(beyond))).collect()
    }

    /// The nodes that a breadth-first search reaches, whose `steps` it fills in.
    fn breadth_first(&self, from: usize, steps: &mut [Option<u32>]) -> Vec<usize> {
        let (mut reached, mut done) = (vec![from], 0);
        steps[from] = Some(0);
        while let Some(&node) = reached.get(done) {
            for &next in &self.neighbours[node] {
                if steps[next].is_none() {
                    steps[next] = steps[node].map(|steps| steps + 1);
                    reached.push(next);
                }
            }
            done += 1;
        }
        reached
    }
}
