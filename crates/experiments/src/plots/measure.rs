//! The measurements that a figure can show, with their error bars.

use figures::{Mark, Point, Scale};

use crate::summary::Row;

pub struct Measure {
    /// Its column in `runs.csv`.
    pub name: &'static str,
    pub label: &'static str,
    pub scale: Scale,
}

pub static OVERLAP: Measure = Measure { name: "overlap", label: "overlap", scale: Scale::Linear };
pub static SWEEPS: Measure =
    Measure { name: "sweeps", label: "sweeps to converge", scale: Scale::Log };

impl Measure {
    /// The row's point at `x`: a mean with its standard error, or for sweeps a median with quartiles.
    pub fn point(&self, row: &Row, x: f64) -> Option<Point> {
        let mark = if row.mean("converged") < Some(1.0) { Mark::Flagged } else { Mark::Sound };
        if self.name != SWEEPS.name {
            let y = row.mean(self.name)?;
            return Some(Point {
                y_bar: row.sem(self.name).map(|sem| [y - sem, y + sem]),
                mark,
                ..Point::at(x, y)
            });
        }
        let cap = row.values(self.name).reduce(f64::max)?;
        Some(match row.sweeps(0.5) {
            Some(median) => {
                let quartiles = [0.25, 0.75].map(|quantile| row.sweeps(quantile).unwrap_or(cap));
                Point { y_bar: Some(quartiles), mark, ..Point::at(x, median) }
            }
            None => Point { mark: Mark::LowerBound, ..Point::at(x, cap) },
        })
    }
}
