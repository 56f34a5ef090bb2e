//! The levels of a detection's hierarchy, and how each compares with the truth.

use std::collections::{HashMap, HashSet};

use bp_core::{Confusion, Labels};

use super::Detection;
use crate::report::pictures::supergroup_name;

pub struct Level {
    /// The groups that are reported are level 0. Coarser levels are below that, and finer ones above.
    pub number: isize,
    pub groups: usize,
    pub against_truth: Option<Confusion>,
}

impl Detection {
    /// From the coarsest to the finest. A group that divides no further stays whole on the finer ones.
    pub(super) fn levels(&self) -> Vec<Level> {
        let level = |number: isize, groups: usize, group: &dyn Fn(usize) -> Option<usize>| Level {
            number,
            groups,
            against_truth: self.input.compare(groups, group),
        };
        let own = |node: usize| self.best().group(node);
        let coarser = (1..).zip(&self.supergroups).map(|(k, above): (isize, &Labels)| {
            level(-k, above.groups(), &|node| Some(above.as_slice()[own(node)?].into()))
        });
        let mut levels = Vec::from_iter(coarser);
        levels.reverse();
        levels.push(level(0, self.names.len(), &own));
        let paths = if self.hierarchy.levels() > 1 { self.hierarchy.paths() } else { Vec::new() };
        for depth in 2..=self.hierarchy.levels() {
            let mut numbers = HashMap::new();
            let groups = Vec::from_iter(paths.iter().map(|path| {
                let next = numbers.len();
                (!path.is_empty())
                    .then(|| *numbers.entry(&path[..depth.min(path.len())]).or_insert(next))
            }));
            // Nodes that are in no part of their group are scored together, but are no group.
            let divided = HashSet::<_>::from_iter(
                numbers.keys().flat_map(|path| (1..path.len()).map(|end| &path[..end])),
            );
            let count = numbers.keys().filter(|path| !divided.contains(*path)).count();
            levels.push(Level {
                groups: count,
                ..level(depth as isize - 1, numbers.len(), &|node| groups[node])
            });
        }
        levels
    }

    /// The supergroups of a group from the coarsest, such as "A>C".
    pub(super) fn supergroup_path(&self, group: usize) -> String {
        let names = self
            .supergroups
            .iter()
            .rev()
            .map(|above| supergroup_name(above.as_slice()[group].into()));
        Vec::from_iter(names).join(">")
    }
}
