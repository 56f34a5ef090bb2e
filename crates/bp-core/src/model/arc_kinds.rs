//! The kinds of arc that a model tells apart. Directions, marks and time combine freely, and BP has
//! one coupling for each kind.

use crate::{Affinity, Dynamics, Graph, Mark};

/// What joins a node to a neighbour, as seen from that node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ArcKind {
    /// An edge with no direction.
    Edge(Mark),
    /// An arc to the neighbour, and one back.
    Mutual(Mark, Mark),
    /// Only an arc to the neighbour.
    Out(Mark),
    /// Only an arc from it.
    In(Mark),
    /// The neighbour is the same individual, one snapshot away.
    Time,
}

/// The kinds that one model has. By default there is only one, a plain edge.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ArcKinds {
    pub is_directed: bool,
    /// The probability of each mark between each pair of groups, or nothing if links have no marks.
    pub mark_laws: Vec<Affinity>,
    pub dynamics: Option<Dynamics>,
}

impl ArcKind {
    /// The marks of the arc to the neighbour and of the arc from it, where there is one.
    pub fn marks(self) -> [Option<Mark>; 2] {
        match self {
            Self::Edge(mark) => [Some(mark); 2],
            Self::Mutual(out, back) => [Some(out), Some(back)],
            Self::Out(mark) => [Some(mark), None],
            Self::In(mark) => [None, Some(mark)],
            Self::Time => [None; 2],
        }
    }
}

impl ArcKinds {
    /// Whether there is only one kind.
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// Every kind, in the order in which they are numbered. That through time is the last.
    pub fn all(&self) -> Vec<ArcKind> {
        let marks = || (0..self.mark_count()).map(|mark| mark as Mark);
        let mut kinds = match self.is_directed {
            true => (marks().flat_map(|out| marks().map(move |back| ArcKind::Mutual(out, back))))
                .chain(marks().map(ArcKind::Out))
                .chain(marks().map(ArcKind::In))
                .collect(),
            false => Vec::from_iter(marks().map(ArcKind::Edge)),
        };
        kinds.extend(self.dynamics.map(|_| ArcKind::Time));
        kinds
    }

    /// For each edge [i, j] of `graph`, the number of its kind as seen from i and from j.
    ///
    /// # Panics
    /// If the model has marks, and the graph has another number of them.
    pub fn of_edges(&self, graph: &Graph) -> impl Iterator<Item = [usize; 2]> {
        let (count, time, n) = (self.mark_count(), self.all().len() - 1, graph.individuals());
        assert!(count == 1 || count == graph.mark_count(), "the model is of other marks");
        let number = move |out: Option<Mark>, back: Option<Mark>| {
            let [out, back] = [out, back].map(|mark| mark.map(|l| usize::from(l).min(count - 1)));
            match (out, back) {
                _ if !self.is_directed => out.or(back).unwrap_or(0),
                (Some(out), Some(back)) => out * count + back,
                (Some(out), None) => count * count + out,
                (None, back) => count * count + count + back.unwrap_or(0),
            }
        };
        graph.edges().iter().zip(graph.marks_each_way()).map(move |(&[i, j], [out, back])| match (j
            - i)
            as usize
            == n
        {
            true => [time; 2],
            false if self.is_directed => [number(out, back), number(back, out)],
            false => [number(out, back); 2],
        })
    }

    /// The rates of the links of each mark, which add up to the given c_ab.
    pub fn rates_by_mark(&self, rates: &Affinity, groups: usize) -> Vec<Affinity> {
        match &self.mark_laws[..] {
            [] => vec![rates.clone()],
            laws => laws.iter().map(|law| rates.entrywise(law, groups)).collect(),
        }
    }

    fn mark_count(&self) -> usize {
        self.mark_laws.len().max(1)
    }
}
