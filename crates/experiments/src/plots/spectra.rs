//! What random matrix theory says of the spectra of the adjacency and non-backtracking matrices.
//!
//! | | Bulk | Outlier, while s = cλ has s² > c |
//! |---|---|---|
//! | A, at large c | A semicircle out to ±2√c | s + c/s |
//! | B | A disc of radius √c | s |

use std::f64::consts::{PI, TAU};

use bp_core::{BlockModel, theory};
use figures::{Point, Series, Style, Text};

use super::span;
use crate::column::{Column, partition};
use crate::methods::spectral::{ADJACENCY, NON_BACKTRACKING};
use crate::spec::{Design, View};
use crate::summary::Row;
use crate::sweep::Case;
use crate::table::{EIGENVALUE, IMAGINARY, REAL};

const CURVE_POINTS: u32 = 160;

pub fn is_complex(case: &Case) -> bool {
    std::ptr::eq(case.method.method, &NON_BACKTRACKING)
}

pub fn is_complex_plane(design: &Design) -> bool {
    design.x == Column::Entry(&REAL)
        && matches!(design.view, View::Table(_, Some(y)) if y == &IMAGINARY)
}

/// The curves that belong beside the eigenvalues of `rows`, which are of one method.
pub fn predicted(design: &Design, rows: &[&Row]) -> Vec<Series> {
    let (Some(case), View::Table(_, y)) = (rows.first().map(|row| row.case), design.view) else {
        return Vec::new();
    };
    let (is_b, model) = (is_complex(case), case.model());
    let is_one_method = partition(rows, &[Column::Method], |row| row.case).len() == 1;
    let is_known = (is_b || std::ptr::eq(case.method.method, &ADJACENCY)) && is_one_method;
    // The formulas are for Poisson degrees of one mean.
    if !is_known
        || case.graph.form.is_regular()
        || !case.size.graphs.is_plain()
        || theory::signal(&model).is_none()
    {
        return Vec::new();
    }
    let root = model.degree().sqrt();
    let curves = match (design.x, y) {
        _ if is_b && is_complex_plane(design) => {
            vec![curve("radius √*c*", |t| Some((root * (TAU * t).cos(), root * (TAU * t).sin())))]
        }
        (Column::Entry(x), None) if x == &REAL && !is_b => vec![curve("semicircle", |t| {
            Some((2.0 * root * (PI * t).cos(), (PI * t).sin() / (PI * root)))
        })],
        (Column::Parameter(x), Some(y)) if y == &REAL || y == &EIGENVALUE => {
            let [low, high] = span(rows, design.x);
            let along = |of: &dyn Fn(f64, f64) -> Option<f64>| {
                curve("predicted outlier and edge of the bulk", |t| {
                    let value = low + t * (high - low);
                    let model: BlockModel =
                        case.graph.form.build(&case.point.with(x, value)).ok()?;
                    Some((value, of(model.degree(), model.degree() * theory::signal(&model)?)?))
                })
            };
            let edge = |c: f64| c.sqrt() * if is_b { 1.0 } else { 2.0 };
            let outlier = |c: f64, s: f64| (s * s > c).then(|| if is_b { s } else { s + c / s });
            vec![
                along(&|c, _| Some(edge(c))),
                along(&|c, _| Some(-edge(c))),
                along(&|c, s| outlier(c, s).filter(|_| s > 0.0)),
                along(&|c, s| outlier(c, s).filter(|_| s < 0.0)),
            ]
        }
        _ => Vec::new(),
    };
    curves.into_iter().filter(|series| !series.points.is_empty()).collect()
}

/// The points at t from 0 to 1.
fn curve(label: &str, at: impl Fn(f64) -> Option<(f64, f64)>) -> Series {
    let points = (0..=CURVE_POINTS).filter_map(|k| at(f64::from(k) / f64::from(CURVE_POINTS)));
    let points = points.map(|(x, y)| Point::at(x, y)).collect();
    Series { label: Text::markup(label), style: Style::Theory, points }
}
