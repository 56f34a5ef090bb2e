//! Finite-size scaling: the threshold at n = ∞, from curves at several sizes.
//!
//! A finite size rounds the transition over a width w ∝ n^(−b), and nothing else about it depends
//! on n. With δ the distance past the threshold,
//!
//! ```text
//! y = w^β F(δ / w) + corrections of higher order in w
//! ```
//!
//! The order parameter grows as δ^β: linearly, as a square root, or with a jump (β = 0). F is that
//! growth with its corner rounded, and b is fitted along with the threshold.

use faer::{Col, Mat};

use super::differential_evolution::{Posterior, sample};
use super::fit::least_squares;
use super::{Crossing, Estimate, Point};

/// A continuous fall is fitted out to this y. Beyond, y saturates, which the scaling form leaves out.
const WINDOW: f64 = 0.4;

/// The exponents b that are considered. They leave room on both sides of the 1/3 and 1/2 that mean-field
/// transitions have.
const EXPONENTS: [f64; 2] = [0.15, 0.8];

/// The corner may be shifted by up to this many widths. Beyond that the rounded corner is flat, and the
/// data cannot place it.
const LARGEST_SHIFT: f64 = 4.0;

/// A square root is preferred to a line only if the line's χ² is this many times greater. With the twenty
/// or so degrees of freedom of a sweep, χ² scatters by √(2/20), or 30%, so a smaller ratio is chance.
const CLEARLY_WORSE: f64 = 1.3;

/// A corner with no shift is ruled out if it fits this many times worse than one with. That is three times
/// the scatter of χ².
const RULED_OUT: f64 = 2.0;

/// The fewest points in the window, for each size. With three sizes, that leaves four more points than the
/// fit has parameters.
const FEWEST: usize = 4;

/// What the curves of several sizes collapse with.
#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    /// The threshold at n = ∞.
    pub threshold: Estimate,
    /// b, by which the transition sharpens with n.
    pub exponent: Estimate,
    /// β, by which the order parameter grows past the threshold.
    pub growth: f64,
    /// The stretch of the control that was fitted.
    pub window: [f64; 2],
}

struct Datum {
    x: f64,
    y: f64,
    error: f64,
    /// log n, from that of the middle size.
    log_size: f64,
}

/// `curves` are those of each size, from the smallest, and `crossings` where each size crosses in
/// one and the same direction. `None` if they are too coarse.
pub fn extrapolate(curves: &[(f64, Vec<Point>)], crossings: &[Crossing]) -> Option<Scaling> {
    let ((_, finest), last) = (curves.last()?, crossings.last()?);
    let (middle, sign) = (last.estimate?.value, if last.rising { 1.0 } else { -1.0 });
    let estimates = crossings.iter().filter_map(|crossing| crossing.estimate);
    let blurs = estimates.map(|e| (e.value - middle).abs() + 3.0 * e.error);
    let mut past: Vec<&Point> = finest.iter().filter(|p| sign * (p.x - middle) > 0.0).collect();
    past.sort_by(|p, q| (sign * p.x).total_cmp(&(sign * q.x)));
    let near = past.iter().enumerate().take_while(|(k, p)| *k < FEWEST || p.mean() <= WINDOW);
    let reach = near.map(|(_, p)| (p.x - middle).abs()).chain(blurs).fold(0.0, f64::max) * 1.001;
    let window = [middle - reach, middle + reach];
    let data = data(curves, window)?;

    let fit = |growth: f64, shift: f64| {
        let widths = [libm::log(reach / 200.0), libm::log(reach)];
        let freedom = data.len().saturating_sub(8).max(1) as f64;
        sample([window, EXPONENTS, widths, [-shift, shift]], freedom, |parameters| {
            chi_squared(&data, sign, growth, parameters)
        })
    };
    let (growth, centred) = match last.is_abrupt {
        true => (0.0, None),
        false => match (fit(1.0, 0.0), fit(0.5, 0.0)) {
            (line, root) if line.misfit > CLEARLY_WORSE * root.misfit => (0.5, Some(root)),
            (line, _) => (1.0, Some(line)),
        },
    };
    // Whether the corner is shifted is the main doubt, so both answers count alike.
    let shifted = fit(growth, LARGEST_SHIFT);
    let centred = centred.filter(|centred| centred.misfit < RULED_OUT * shifted.misfit);
    let fits: Vec<Posterior<4>> = centred.into_iter().chain([shifted]).collect();
    let [threshold, exponent] =
        [0, 1].map(|k| Estimate::of_sample(fits.iter().flat_map(|fit| &fit.samples).map(|p| p[k])));
    (threshold.error > 0.0).then_some(Scaling { threshold, exponent, growth, window })
}

/// The points in the window. A variance from a few graphs is too noisy to weigh by, so each size
/// pools its own. The quiet points where nothing is found must not dilute it, and count for little.
fn data(curves: &[(f64, Vec<Point>)], [low, high]: [f64; 2]) -> Option<Vec<Datum>> {
    let middle = curves.iter().map(|(n, _)| libm::log(*n)).sum::<f64>() / curves.len() as f64;
    let mut data = Vec::new();
    for (nodes, curve) in curves {
        let inside: Vec<&Point> = curve.iter().filter(|p| (low..=high).contains(&p.x)).collect();
        let moment = |k: i32| inside.iter().map(|point| point.variance().powi(k)).sum::<f64>();
        let variance = moment(2) / moment(1);
        if inside.len() < FEWEST || !variance.is_normal() {
            return None;
        }
        data.extend(inside.iter().map(|point| Datum {
            x: point.x,
            y: point.mean(),
            error: (variance / point.runs.len() as f64).sqrt(),
            log_size: libm::log(*nodes) - middle,
        }));
    }
    Some(data)
}

/// The misfit that is left when the four amplitudes in y are the best that they can be.
fn chi_squared(data: &[Datum], sign: f64, growth: f64, parameters: [f64; 4]) -> f64 {
    let [threshold, exponent, log_width, shift] = parameters;
    let mut basis = Mat::zeros(data.len(), 4);
    for (row, datum) in data.iter().enumerate() {
        let w = libm::exp(log_width - exponent * datum.log_size);
        let t = sign * (datum.x - threshold) / w - shift;
        // δ where it is positive, and whether it is, both rounded off.
        let ramp = w * (t.max(0.0) + libm::log1p(libm::exp(-t.abs())));
        let step = 1.0 / (1.0 + libm::exp(-t));
        let bump = step * (1.0 - step);
        let terms = match growth {
            0.0 => [step, bump * (1.0 - 2.0 * step), ramp, w * step],
            0.5 => [ramp.sqrt(), w.sqrt() * bump, ramp, w * step],
            _ => [ramp, w * bump, ramp * ramp, w * w * step],
        };
        (0..4).for_each(|k| basis[(row, k)] = terms[k] / datum.error);
    }
    let target = Col::from_fn(data.len(), |row| data[row].y / data[row].error);
    least_squares(&basis, &target).map_or(f64::MAX, |(_, remainder)| remainder)
}
