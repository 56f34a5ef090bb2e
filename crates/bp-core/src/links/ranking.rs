//! The pairs in order of rate, without visiting them all.
//!
//! The nodes are halved again and again into boxes of like marginals and weights. Two boxes bound the
//! rate of every pair between them, and only the two with the highest bound are ever opened.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Rates, Rating};

/// Rates that agree in all but these last bits, to about four digits, are ties.
const ROUNDING: u32 = 40;

struct Cell {
    /// The least and the greatest ψ_a of its nodes, and then of their two weights.
    ranges: Vec<[f64; 2]>,
    members: Vec<u32>,
    /// Where its halves are, once it has been opened.
    halves: Option<[usize; 2]>,
}

/// Every pair, from the highest rate down. Without directions, each comes once.
pub(super) fn by_falling_rate(rates: &Rates) -> impl Iterator<Item = [u32; 2]> {
    let mut cells = vec![Cell::of(rates, (0..rates.graph.nodes() as u32).collect())];
    // Of two ties the deeper goes first, or all of them would be opened together.
    let mut queue = BinaryHeap::from([(0, 0u32, Reverse([0, 0]))]);
    std::iter::from_fn(move || {
        loop {
            let (_, depth, Reverse([s, t])) = queue.pop()?;
            let (from, to) = (&cells[s].members, &cells[t].members);
            let pairs = match [from.len(), to.len()] {
                [1, 1] if s == t => continue,
                [1, 1] if rates.graph.is_directed() => return Some([from[0], to[0]]),
                [1, 1] => return Some([from[0].min(to[0]), from[0].max(to[0])]),
                _ if s == t => {
                    let [low, high] = open(&mut cells, s, rates);
                    let back = rates.graph.is_directed().then_some([high, low]);
                    [[low, low], [low, high], [high, high]].into_iter().chain(back).collect()
                }
                [more, fewer] if more >= fewer => {
                    open(&mut cells, s, rates).map(|half| [half, t]).to_vec()
                }
                _ => open(&mut cells, t, rates).map(|half| [s, half]).to_vec(),
            };
            for [s, t] in pairs {
                let bound = bound(rates, &cells[s], &cells[t]).to_bits() >> ROUNDING;
                queue.push((bound, depth + 1, Reverse([s, t])));
            }
        }
    })
}

fn coordinate(rates: &Rates, node: u32, k: usize) -> f64 {
    let psi = rates.marginals.of(node as usize);
    psi.get(k).map_or_else(|| rates.weights[k - psi.len()][node as usize], |&p| p.into())
}

/// Halves a cell across its widest side.
fn open(cells: &mut Vec<Cell>, cell: usize, rates: &Rates) -> [usize; 2] {
    if let Some(halves) = cells[cell].halves {
        return halves;
    }
    let (ranges, mut low) = (&cells[cell].ranges, cells[cell].members.clone());
    let width = |k: usize| (ranges[k][1] - ranges[k][0]) / ranges[k][1].max(1.0);
    let side = (0..ranges.len()).max_by(|&k, &l| width(k).total_cmp(&width(l))).unwrap_or(0);
    let (middle, at) = (low.len() / 2, |node: &u32| coordinate(rates, *node, side));
    low.select_nth_unstable_by(middle, |i, j| at(i).total_cmp(&at(j)).then(i.cmp(j)));
    let high = low.split_off(middle);
    cells.extend([Cell::of(rates, low), Cell::of(rates, high)]);
    let halves = [cells.len() - 2, cells.len() - 1];
    cells[cell].halves = Some(halves);
    halves
}

/// No pair from one cell to the other has a higher rate.
fn bound(rates: &Rates, from: &Cell, to: &Cell) -> f64 {
    if let ([i], [j]) = (&from.members[..], &to.members[..]) {
        return rates.of_absent([*i, *j]);
    }
    let q = rates.marginals.groups();
    let of_group = Vec::from_iter((0..q).map(|a| to.greatest(q, |b| rates.rates.get(a, b))));
    from.ranges[q][1] * to.ranges[q + 1][1] * from.greatest(q, |a| of_group[a])
}

impl Cell {
    fn of(rates: &Rates, members: Vec<u32>) -> Self {
        let range = |k: usize| {
            let values = members.iter().map(|&node| coordinate(rates, node, k));
            values.fold([f64::MAX, 0.0], |[low, high], x| [low.min(x), high.max(x)])
        };
        Self {
            ranges: (0..rates.marginals.groups() + 2).map(range).collect(),
            members,
            halves: None,
        }
    }

    /// The greatest Σ_a ψ_a `value(a)` of any probabilities within its ranges.
    fn greatest(&self, q: usize, value: impl Fn(usize) -> f64) -> f64 {
        let mut order = Vec::from_iter(0..q);
        order.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
        let mut left = 1.0 - self.ranges[..q].iter().map(|range| range[0]).sum::<f64>();
        let term = |a: usize| {
            let [low, high] = self.ranges[a];
            let more = left.clamp(0.0, high - low);
            left -= more;
            (low + more) * value(a)
        };
        order.into_iter().map(term).sum()
    }
}
