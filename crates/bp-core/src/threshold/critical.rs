//! The critical point at which a line of jumps ends.
//!
//! Each curve gives the order parameter y against a control x, at one value of a second control v.
//! Turned over, both branches of every curve lie on one smooth surface,
//!
//! ```text
//! x = Σ_ij p_ij y^i v^j
//! ```
//!
//! A curve jumps where ∂x/∂y turns negative, so the jumps end at the v for which its least is zero.

use faer::{Col, Mat};

use super::fit::least_squares;
use super::{Estimate, Point};

/// The highest power of y beside each power of v.
const SHAPES: [[usize; 3]; 2] = [[4, 3, 1], [3, 2, 1]];

/// The surface is fitted to runs within each of these distances of the critical y...
const WINDOWS: [f64; 2] = [0.18, 0.13];

/// ...on this many curves to each side of the last jump.
const EACH_SIDE: usize = 3;

/// The steps in which v is searched. They are far finer than its error.
const STEPS: u32 = 400;

/// A run, with y and v measured from the middle of the fit.
#[derive(Clone, Copy)]
struct Run {
    x: f64,
    y: f64,
    v: f64,
}

/// The v and the x of the critical point. `curves` are in order of their v; the jumps end between
/// the one at `next` and the one before, and the last of them passes through y = `level`.
pub fn critical_point(
    curves: &[(f64, Vec<Point>)],
    next: usize,
    level: f64,
) -> Option<[Estimate; 2]> {
    let middle = curves[next - 1].0.midpoint(curves[next].0);
    let near = &curves[next.saturating_sub(EACH_SIDE)..curves.len().min(next + EACH_SIDE)];
    let range = [near[0].0 - middle, near[near.len() - 1].0 - middle];
    // The upper branch levels off towards 1, which no low polynomial could follow.
    let straightened = |y: f64| (1.0 - level) * libm::log((1.0 - level) / (1.0 - y));
    let fit = |shape: [usize; 3], window: f64, left_out: Option<usize>| {
        let mut runs = Vec::new();
        for (_, (v, points)) in near.iter().enumerate().filter(|&(k, _)| Some(k) != left_out) {
            for Point { x, runs: ys } in points {
                runs.extend(ys.iter().map(|y| Run { x: *x, y: straightened(*y), v: v - middle }));
            }
        }
        runs.retain(|run| run.y.abs() <= window);
        cusp(&runs, shape, window, range)
    };
    let best = fit(SHAPES[0], WINDOWS[0], None).filter(|_| near.len() > 4)?;

    // The error adds a jackknife over the curves to the spread over other reasonable fits.
    let jackknife = (0..near.len()).map(|k| fit(SHAPES[0], WINDOWS[0], Some(k)));
    let jackknife: Vec<[f64; 2]> = jackknife.collect::<Option<_>>()?;
    let others = [(0, 1), (1, 0), (1, 1)].map(|(s, w)| fit(SHAPES[s], WINDOWS[w], None));
    let others: Vec<[f64; 2]> = others.into_iter().collect::<Option<_>>()?;
    let estimate = |k: usize, origin: f64| {
        let squares =
            |fits: &[[f64; 2]]| fits.iter().map(|f| (f[k] - best[k]).powi(2)).sum::<f64>();
        let variance = squares(&jackknife) + squares(&others) / others.len() as f64;
        Estimate { value: origin + best[k], error: variance.sqrt() }
    };
    Some([estimate(0, middle), estimate(1, 0.0)])
}

/// The v within `range`, and nearest its middle, at which the fitted surface begins to turn back, and its x there.
fn cusp(runs: &[Run], shape: [usize; 3], window: f64, range: [f64; 2]) -> Option<[f64; 2]> {
    let powers: Vec<[i32; 2]> =
        (0..3).flat_map(|j| (0..=shape[j]).map(move |i| [i as i32, j as i32])).collect();
    if runs.len() < 3 * powers.len() {
        return None;
    }
    let term = |y: f64, v: f64, [i, j]: [i32; 2]| (y / window).powi(i) * (v / range[1]).powi(j);
    let basis =
        Mat::from_fn(runs.len(), powers.len(), |r, k| term(runs[r].y, runs[r].v, powers[k]));
    let (p, _) = least_squares(&basis, &Col::from_fn(runs.len(), |r| runs[r].x))?;
    let x = |y: f64, v: f64| powers.iter().zip(p.iter()).map(|(&ij, p)| p * term(y, v, ij)).sum();

    // The least slope at v, taken as positive along the whole curve, and the x where it is.
    let flattest = |v: f64| -> (f64, f64) {
        let xs: Vec<f64> = (-100..=100).map(|k| x(window * f64::from(k) / 100.0, v)).collect();
        let sign = (x(window, 0.0) - x(-window, 0.0)).signum();
        let steps = xs.windows(2).map(|pair| (sign * (pair[1] - pair[0]), pair[0]));
        steps.min_by(|s, t| s.0.total_cmp(&t.0)).expect("there are steps")
    };
    let turns_back = |v: f64| flattest(v).0 < 0.0;
    let vs =
        (0..=STEPS).map(|k| range[0] + (range[1] - range[0]) * f64::from(k) / f64::from(STEPS));
    let signs: Vec<(f64, bool)> = vs.map(|v| (v, turns_back(v))).collect();
    let changes = signs.windows(2).filter(|pair| pair[0].1 != pair[1].1);
    let v = changes
        .map(|pair| pair[0].0.midpoint(pair[1].0))
        .min_by(|v, w| v.abs().total_cmp(&w.abs()))?;
    Some([v, flattest(v).1])
}
