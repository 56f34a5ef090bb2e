//! Moving one node at a time to the group that raises the evidence most.

use super::model::Model;
use super::network::{Gathered, Network, Partition};

/// No node is visited more often than this. Later visits gain next to nothing.
const MOST_VISITS: usize = 10;

/// The nodes that are to be visited: all of them, and then those beside which another has moved.
pub struct Queue {
    order: Vec<u32>,
    is_waiting: Vec<bool>,
    place: usize,
    visits: usize,
    most_visits: usize,
}

/// The partition once no move helps. It keeps at least the `fewest` groups.
pub fn best(network: &Network, partition: Partition, fewest: usize) -> Partition {
    let mut totals = network.totals_of(&partition);
    let (model, Partition { mut groups, mut of_node }) =
        (Model::fit(&network.whole, &totals), partition);
    let mut terms = Vec::from_iter(totals.iter().map(|&a| model.term(a)));
    let (mut queue, mut gathered) =
        (Queue::new((0..network.nodes() as u32).collect(), MOST_VISITS), Gathered::new(groups));
    while let Some(node) = queue.next() {
        let (own, alone) = (of_node[node], network.totals[node]);
        gathered.clear();
        gathered.add(network.arcs_of(node), &of_node);
        let left = (totals[own as usize] - alone).with(gathered.to(own), -1.0);
        let is_last = left.nodes < 0.5;
        let (mut to_beat, mut best) = (None, None);
        for (a, links) in
            gathered.iter().filter(|&(a, _)| a != own && !(is_last && groups <= fewest))
        {
            let least =
                to_beat.get_or_insert_with(|| terms[own as usize] - model.term(left) + 1e-9);
            let joined = (totals[a as usize] + alone).with(links, 1.0);
            let gain = model.term(joined) - terms[a as usize];
            if gain > *least {
                (*least, best) = (gain, Some((a, joined)));
            }
        }
        if let Some((a, joined)) = best {
            for (group, new) in [(own as usize, left), (a as usize, joined)] {
                (totals[group], terms[group]) = (new, model.term(new));
            }
            (of_node[node], groups) = (a, groups - usize::from(is_last));
            queue.add_neighbours(network, node, &of_node);
        }
    }
    Partition::new(of_node)
}

impl Queue {
    /// Each pass goes through the nodes in this `order`, and there are at most so many `passes`.
    pub fn new(order: Vec<u32>, passes: usize) -> Self {
        Self {
            is_waiting: vec![true; order.len()],
            most_visits: passes * order.len(),
            order,
            place: 0,
            visits: 0,
        }
    }

    /// Those of a `node` that are not in its group.
    pub fn add_neighbours(&mut self, network: &Network, node: usize, of_node: &[u32]) {
        for &(other, _) in network.arcs_of(node) {
            self.is_waiting[other as usize] |= of_node[other as usize] != of_node[node];
        }
    }

    /// The node whose turn comes so many places `later`, if it is waiting.
    pub fn peek(&self, later: usize) -> Option<usize> {
        let node = *self.order.get(self.place + later)? as usize;
        self.is_waiting[node].then_some(node)
    }

    pub fn next(&mut self) -> Option<usize> {
        let (n, last) = (self.order.len(), self.visits);
        while self.visits < (last + n).min(self.most_visits) {
            let node = self.order[self.place] as usize;
            (self.visits, self.place) =
                (self.visits + 1, if self.place + 1 < n { self.place + 1 } else { 0 });
            if std::mem::take(&mut self.is_waiting[node]) {
                return Some(node);
            }
        }
        None
    }
}
