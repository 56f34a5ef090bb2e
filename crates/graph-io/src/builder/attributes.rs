//! Attributes, kept sparse until it is known that a full table of them is affordable.

use crate::error::{Result, past_limit};
use crate::interner::Interner;
use crate::limits::{ATTRIBUTES, GAPS, GAPS_PER_NODE};
use crate::network::Attribute;

#[derive(Default)]
pub struct Attributes {
    names: Interner,
    columns: Vec<Sparse>,
}

#[derive(Default)]
pub struct Sparse {
    pub default: Option<String>,
    values: Vec<(u32, String)>,
}

impl Sparse {
    /// If a node is given several values, the first is kept.
    pub fn set(&mut self, node: u32, value: String) {
        if self.values.last().is_none_or(|&(last, _)| last != node) {
            self.values.push((node, value));
        }
    }

    /// The room taken by the nodes that lack a value. A long default counts as several gaps.
    fn gaps(&self, nodes: usize) -> usize {
        let size = 1 + self.default.as_ref().map_or(0, String::len) / size_of::<String>();
        nodes.saturating_sub(self.values.len()) * size
    }
}

impl Attributes {
    pub fn named(&mut self, name: &str, line: usize) -> Result<&mut Sparse> {
        let k = self.names.intern(name) as usize;
        if k >= ATTRIBUTES {
            return Err(past_limit(line, ATTRIBUTES, "attributes"));
        }
        self.columns.resize_with(self.names.len(), Sparse::default);
        Ok(&mut self.columns[k])
    }

    /// The full table, in which node i is renumbered `new_index[i]`.
    pub fn dense(self, new_index: &[u32], line: usize) -> Result<Vec<Attribute>> {
        let limit = GAPS + GAPS_PER_NODE * new_index.len();
        if self.columns.iter().map(|column| column.gaps(new_index.len())).sum::<usize>() > limit {
            return Err(past_limit(line, limit, "missing values of attributes"));
        }
        let dense = |(column, k): (Sparse, u32)| {
            let mut values = vec![None; new_index.len()];
            for (node, value) in column.values {
                values[new_index[node as usize] as usize] = Some(value);
            }
            values.iter_mut().filter(|v| v.is_none()).for_each(|v| v.clone_from(&column.default));
            Attribute { name: self.names.get(k).to_owned(), values }
        };
        Ok(self.columns.into_iter().zip(0..).map(dense).collect())
    }
}
