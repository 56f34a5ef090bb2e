//! Answers an active learner's questions, and keeps its learning curve.

use std::cell::RefCell;

use bp_core::{Labels, Revealed};

use super::Sample;
use crate::methods::Oracle;

pub struct TrueLabels<'a> {
    sample: &'a Sample,
    /// The nodes that were asked about, in order.
    asked: RefCell<Vec<usize>>,
    /// How many those were at each grading, and the accuracy then.
    grades: RefCell<Vec<(usize, f64)>>,
}

impl<'a> TrueLabels<'a> {
    pub fn new(sample: &'a Sample) -> Self {
        Self { sample, asked: RefCell::default(), grades: RefCell::default() }
    }

    /// The rows of [`crate::record::table::CURVE`].
    pub fn curve(self) -> Vec<[f64; 4]> {
        let nodes = [f64::NAN]
            .into_iter()
            .chain(self.asked.into_inner().into_iter().map(|node| node as f64));
        let mut rows = Vec::from_iter(
            (0u32..).zip(nodes).map(|(k, node)| [k.into(), node, f64::NAN, f64::NAN]),
        );
        self.grades.into_inner().into_iter().for_each(|(k, accuracy)| rows[k][3] = accuracy);
        rows
    }
}

impl Oracle for TrueLabels<'_> {
    fn ask(&self, node: usize) {
        self.asked.borrow_mut().push(node);
    }

    fn answers(&self) -> Revealed {
        Revealed::new(
            self.asked.borrow().iter().filter_map(|&node| Some((node, self.sample.group(node)?))),
        )
    }

    /// The answers have named the groups, so no matching is made.
    fn grade(&self, guess: &Labels) {
        let (answers, mut scores) = (self.answers(), [0.0; 2]);
        for (node, &a) in
            guess.as_slice().iter().enumerate().filter(|&(node, _)| answers.get(node).is_none())
        {
            self.sample.group(node).inspect(|&truth| scores[usize::from(truth == a)] += 1.0);
        }
        self.grades
            .borrow_mut()
            .push((self.asked.borrow().len(), scores[1] / (scores[0] + scores[1])));
    }
}
