//! How a measurement is shown: its name, its scale and its error bars.

use figures::{Axis, Mark, Point, Scale, Text};

use crate::analysis::summary::Row;
use crate::record::Measure;

pub fn axis(measure: Measure) -> Axis {
    let (label, scale) = match measure {
        Measure::Sweeps => ("sweeps to converge", Scale::Log),
        Measure::SweepsTotal => ("sweeps, with restarts", Scale::Log),
        Measure::Seconds => ("seconds", Scale::Log),
        Measure::OverlapAll => ("overlap on all nodes", Scale::Linear),
        Measure::ExcessFreeEnergy => ("free energy *f* − *f*_{uniform}", Scale::Linear),
        Measure::Cut => ("fraction of edges cut", Scale::Linear),
        Measure::ReplicaOverlap => ("overlap of two runs", Scale::Linear),
        Measure::Retrieval => ("fraction in the retrieval phase", Scale::Linear),
        Measure::Auc => ("AUC of the missing links", Scale::Linear),
        Measure::AucFalse => ("AUC of the false links", Scale::Linear),
        Measure::Mmse => ("mean squared error", Scale::Linear),
        Measure::MutualInformation => ("mutual information per node (nats)", Scale::Linear),
        Measure::Errors => ("wrong nodes", Scale::Linear),
        Measure::ExactRecovery => ("fraction recovered exactly", Scale::Linear),
        Measure::Nmi => ("NMI", Scale::Linear),
        Measure::Converged => ("fraction converged", Scale::Linear),
        other => return Axis::new(Text::plain(&other.name().replace('_', " ")), Scale::Linear),
    };
    Axis::new(Text::markup(label), scale)
}

/// The row's point at `x`: a mean with its standard error, or for sweeps a median with quartiles.
pub fn point(measure: Measure, row: &Row, x: f64) -> Option<Point> {
    let mark = if row.unconverged() > 0 { Mark::Flagged } else { Mark::Sound };
    if measure != Measure::Sweeps {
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
