//! Every change that made the same job give another result.
//!
//! A method's revision is 1, plus the changes that list it. It is part of each job's name, so a
//! change makes that method's stored jobs outdated. The list also says what each job was called
//! before, which is how an earlier version's results are found. So a released entry never changes.

use crate::key::Key;
use crate::methods::Method;
use crate::value::Value;
use crate::version::Version;

/// From the oldest. After adding one, write the pins again: see `tests/command/pins.rs`.
static CHANGES: &[Change] = &[
    Change {
        version: Version(0, 2, 0),
        methods: &["bp"],
        why: "it now weighs the absent edges exactly, and escapes more poor fixed points",
        earlier_defaults: &[("non_edges", "sparse")],
    },
    Change {
        version: Version(0, 2, 0),
        methods: &["cavity"],
        why: "it no longer stops on an unstable plateau",
        earlier_defaults: &[],
    },
    Change {
        version: Version(0, 2, 0),
        methods: &[
            "non-backtracking",
            "bethe-hessian",
            "adjacency",
            "laplacian",
            "random-walk",
            "modularity-matrix",
            "pseudo-likelihood",
            "link-em",
            "svi",
            "text-link-em",
            "modularity-bp",
        ],
        why: "it now finds small, dense and unequal groups, and finding nothing scores as naming the largest",
        earlier_defaults: &[],
    },
    Change {
        version: Version(0, 2, 0),
        methods: &["mcmc", "annealing", "mean-field"],
        why: "it no longer stalls on many or unequal groups",
        earlier_defaults: &[],
    },
    Change {
        version: Version(0, 2, 0),
        methods: &["by-degree"],
        why: "its degrees are now binomial, not Poisson",
        earlier_defaults: &[],
    },
];

struct Change {
    /// The first that has it.
    version: Version,
    /// A change to the graphs, or to the scores, lists every method that it touches.
    methods: &'static [&'static str],
    /// For the user whose jobs are computed again, such as "it no longer stalls on unequal groups".
    why: &'static str,
    /// Each option whose default it changes or brings in, and the value that stood for it before.
    earlier_defaults: &'static [(&'static str, &'static str)],
}

/// The versions that may name a job differently, from the newest.
pub fn versions() -> Vec<Version> {
    let mut versions = Vec::from_iter(CHANGES.iter().map(|change| change.version));
    versions.extend([Version::FIRST, Version::CURRENT]);
    versions.sort_by(|a, b| b.cmp(a));
    versions.dedup();
    versions
}

pub fn revision(method: &Method, version: Version) -> usize {
    1 + changes(method).filter(|change| change.version <= version).count()
}

/// How `method` has changed since `version`.
pub fn reasons_since(method: &Method, version: Version) -> impl Iterator<Item = &'static str> {
    changes(method).filter(move |change| change.version > version).map(|change| change.why)
}

/// The value that `version` gave an option that a spec left out.
pub fn default_in(version: Version, method: &Method, key: &Key) -> Option<Value> {
    let later = changes(method).filter(|change| change.version > version);
    match later.flat_map(|change| change.earlier_defaults).find(|(name, _)| *name == key.name) {
        Some((_, number)) if key.is_numeric() => {
            Some(number.parse::<f64>().expect("a numeric option has a number").into())
        }
        Some(&(_, word)) => Some(word.into()),
        None => key.default_value(),
    }
}

fn changes(method: &Method) -> impl Iterator<Item = &'static Change> {
    CHANGES.iter().filter(|change| change.methods.contains(&method.name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::METHODS;

    #[test]
    fn changes_are_in_order_and_name_methods_and_options_that_exist() {
        assert!(CHANGES.is_sorted_by_key(|change| change.version));
        assert_eq!(versions().first(), Some(&Version::CURRENT));
        for change in CHANGES {
            assert!(change.version > Version::FIRST, "{}", change.why);
            let methods = METHODS.iter().filter(|method| change.methods.contains(&method.name));
            assert_eq!(methods.clone().count(), change.methods.len(), "{}", change.why);
            for (name, _) in change.earlier_defaults {
                let mut options = methods.clone().flat_map(|method| method.options());
                assert!(options.any(|key| key.name == *name && key.default.is_some()), "{name}");
            }
        }
    }
}
