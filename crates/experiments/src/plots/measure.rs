//! How a measurement is shown: its name, its scale and its error bars.

use figures::{Axis, Mark, Point, Scale, Text};

use crate::summary::Row;

pub fn axis(measure: &str) -> Axis {
    let (label, scale) = match measure {
        "sweeps" => ("sweeps to converge", Scale::Log),
        "sweeps_total" => ("sweeps, with restarts", Scale::Log),
        "seconds" => ("seconds", Scale::Log),
        "overlap_all" => ("overlap on all nodes", Scale::Linear),
        "excess_free_energy" => ("free energy *f* − *f*_{uniform}", Scale::Linear),
        "cut" => ("fraction of edges cut", Scale::Linear),
        "replica_overlap" => ("overlap of two runs", Scale::Linear),
        "retrieval" => ("fraction in the retrieval phase", Scale::Linear),
        "auc" => ("AUC of the missing links", Scale::Linear),
        "auc_false" => ("AUC of the false links", Scale::Linear),
        "nmi" => ("NMI", Scale::Linear),
        "converged" => ("fraction converged", Scale::Linear),
        other => return Axis::new(Text::plain(&other.replace('_', " ")), Scale::Linear),
    };
    Axis::new(Text::markup(label), scale)
}

/// The row's point at `x`: a mean with its standard error, or for sweeps a median with quartiles.
pub fn point(measure: &str, row: &Row, x: f64) -> Option<Point> {
    let mark =
        if row.values("converged").any(|flag| flag == 0.0) { Mark::Flagged } else { Mark::Sound };
    if measure != "sweeps" {
        let y = row.mean(measure)?;
        return Some(Point {
            y_bar: row.sem(measure).map(|sem| [y - sem, y + sem]),
            mark,
            ..Point::at(x, y)
        });
    }
    let cap = row.values(measure).reduce(f64::max)?;
    Some(match row.sweeps(0.5) {
        Some(median) => {
            let quartiles = [0.25, 0.75].map(|quantile| row.sweeps(quantile).unwrap_or(cap));
            Point { y_bar: Some(quartiles), mark, ..Point::at(x, median) }
        }
        None => Point { mark: Mark::LowerBound, ..Point::at(x, cap) },
    })
}
