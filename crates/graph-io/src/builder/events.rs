//! The rows of a file as events, kept when its weights or times are used.

use crate::network::{Direction, Event};

/// One list for each [`Direction`].
#[derive(Default)]
pub struct EventLog([Vec<Event>; 3]);

impl EventLog {
    pub fn push(&mut self, event: Event, direction: Direction) {
        self.0[direction as usize].push(event);
    }

    /// The events of a network of this `direction`, with node i renumbered `new_index[i]`. Rows of
    /// unstated direction take the default.
    pub fn events(self, new_index: &[u32], default: Direction, direction: Direction) -> Vec<Event> {
        let directions = [Direction::Directed, Direction::Undirected, default];
        let lists = self.0.into_iter().zip(directions).map(|(mut list, stated)| {
            list.iter_mut()
                .for_each(|event| event.ends = event.ends.map(|i| new_index[i as usize]));
            if direction == Direction::Undirected {
                list.iter_mut().for_each(|event| event.ends.sort_unstable());
            } else if stated == Direction::Undirected {
                let rows = list.len();
                list.extend_from_within(..);
                list[rows..].iter_mut().for_each(|event| event.ends.reverse());
            }
            list
        });
        let mut lists = Vec::from_iter(lists);
        lists.sort_by_key(Vec::len);
        let mut events = lists.pop().unwrap_or_default();
        events.extend(lists.into_iter().flatten());
        events
    }
}

/// The weight of each arc, in the order of the arcs. Terms are added in rising order, so that the
/// order of the rows cannot reach the rounding.
pub fn sums(events: &mut [Event]) -> Vec<f64> {
    events.sort_unstable_by(by_arc);
    let arcs = events.chunk_by(|a, b| a.ends == b.ends);
    arcs.map(|rows| total(rows.iter().map(|row| row.weight))).collect()
}

/// The sum of some weights, which is 0 if they cancel but for rounding.
pub fn total(weights: impl Iterator<Item = f64>) -> f64 {
    let (sum, size) = weights.fold((0.0, 0.0), |(sum, size), x| (sum + x, size + x.abs()));
    if sum.abs() < 1e-14 * size { 0.0 } else { sum }
}

pub fn sort_by_time(events: &mut [Event]) {
    events.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then_with(|| by_arc(a, b)));
}

fn by_arc(a: &Event, b: &Event) -> std::cmp::Ordering {
    a.ends.cmp(&b.ends).then(a.weight.total_cmp(&b.weight))
}
