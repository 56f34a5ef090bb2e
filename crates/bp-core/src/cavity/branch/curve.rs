//! The smooth curve through an unbroken run of samples, with its errors and its free energy.

use super::smoothing::Kernel;
use super::{Sample, Trace};
use crate::cavity::State;
use crate::threshold::Estimate;

/// Each fit is of this degree, to the samples within so many of the survey's steps.
const DEGREE: usize = 4;
const REACH: f64 = 5.5;

/// The bias of a fit is judged by how far it moves with this share of that reach.
const NARROW: f64 = 0.75;

/// A fit bridges this many steps with no sample. A longer gap is where the branch has left the arm.
const WIDEST_GAP: f64 = 3.3;

/// The integral of ∂f/∂x is trusted unless f itself contradicts it by this many standard errors. It would if the
/// messages had jumped to another shape on the way.
const CONTRADICTION: f64 = 6.0;

pub(super) struct Curve {
    /// In order of their coordinates.
    pub points: Vec<Point>,
    /// Whether it begins at the uniform point.
    pub has_onset: bool,
    /// +1 if the groups grow stronger with x, and else −1.
    pub sign: f64,
    /// For each point, those of the value and of the derivative.
    kernels: Vec<[Kernel; 2]>,
    /// For each sample, those of x, of ∂f/∂x and of f.
    variances: [Vec<f64>; 3],
    /// If f is the integral of ∂f/∂x: the variance of its constant.
    constant_variance: Option<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub coordinate: f64,
    pub x: f64,
    pub dx_dt: f64,
    pub sensitivity: f64,
    pub state: State,
    /// ∂f/∂x
    slope: f64,
    /// How far a narrower fit moves x, and dx/dt.
    shifts: [f64; 2],
}

impl Curve {
    /// Its points are this much closer than the survey's.
    pub const POINTS_PER_STEP: usize = 10;

    /// Those of a trace, from the lowest order parameter.
    pub fn pieces(trace: &Trace) -> Vec<Self> {
        let mut samples = trace.samples.clone();
        samples.sort_by(|s, t| s.coordinate.total_cmp(&t.coordinate));
        let samples = Vec::from_iter(
            samples.iter().filter(|s| is_well_placed(s, &samples, trace.spacing)).copied(),
        );
        let is_near =
            |s: &Sample, t: &Sample| t.coordinate - s.coordinate < WIDEST_GAP * trace.spacing;
        samples.chunk_by(is_near).filter_map(|samples| Self::new(trace, samples)).collect()
    }

    fn new(trace: &Trace, samples: &[Sample]) -> Option<Self> {
        let (spacing, has_uniform) = (trace.spacing, trace.growth.is_some());
        let has_onset = has_uniform && samples[0].coordinate < 0.01 * spacing;
        let low = if has_onset { 0.0 } else { samples[0].coordinate };
        let high = samples[samples.len() - 1].coordinate;
        let steps = ((high - low) / spacing).round() as usize;
        let degree = steps.saturating_sub(1).clamp(1, DEGREE);
        if steps == 0 || samples.len() < degree + 2 {
            return None;
        }
        let fit = |t: f64, reach: f64, abscissa: fn(f64) -> f64| {
            // Near an end, the window keeps its width.
            let reach = reach.max(2.0 * reach - (t - low).min(high - t));
            let [first, end] =
                [t - reach, t + reach].map(|t| samples.partition_point(|s| s.coordinate < t));
            let datum = |sample: &Sample| {
                let tricube = (1.0 - ((sample.coordinate - t) / reach).abs().powi(3)).powi(3);
                // The noise of x goes as 1/κ. A short sample is noisier, and also keeps more of the shape of the one before.
                [
                    abscissa(sample.coordinate) - abscissa(t),
                    (sample.sweeps * sample.sensitivity).powi(2) * tricube,
                ]
            };
            Kernel::fit(first, &Vec::from_iter(samples[first..end].iter().map(datum)), degree)
        };

        let (count, mut points, mut kernels) =
            (steps * Self::POINTS_PER_STEP, Vec::new(), Vec::new());
        for coordinate in (0..=count).map(|k| low + (high - low) * k as f64 / count as f64) {
            let [wide, narrow] =
                [1.0, NARROW].map(|share| fit(coordinate, share * REACH * spacing, |t| t));
            let [wide, narrow] = [wide?, narrow?];
            let of = |value: fn(&Sample) -> f64| wide[0].apply(|i| value(&samples[i]));
            // The accuracy leaves chance as the square root of the order parameter.
            let [in_root, _] = if has_uniform {
                fit(coordinate, REACH * spacing, f64::sqrt)?
            } else {
                wide.clone()
            };
            let [[x, dx_dt], moved] =
                [&wide, &narrow].map(|both| both.each_ref().map(|k| k.apply(|i| samples[i].x)));
            let state = State {
                accuracy: in_root.apply(|i| samples[i].state.accuracy),
                balanced_accuracy: in_root.apply(|i| samples[i].state.balanced_accuracy),
                confidence: of(|s| s.state.confidence).max(0.0),
                excess_free_energy: of(|s| s.state.excess_free_energy),
                order: of(|s| s.state.order).clamp(0.0, 1.0),
                ..State::default()
            };
            // κ can change by a large factor from one end of a window to the other.
            let sensitivity = libm::exp(of(|s| libm::log(s.sensitivity.abs())));
            let (slope, shifts) =
                (of(|s| s.slope.unwrap_or(0.0)), [moved[0] - x, moved[1] - dx_dt]);
            points.push(Point { coordinate, x, dx_dt, sensitivity, state, slope, shifts });
            kernels.push(wide);
        }
        let sign = trace.samples.iter().map(|s| s.sensitivity.signum()).sum::<f64>().signum();
        points.iter_mut().for_each(|point| point.sensitivity *= sign);
        let mut curve = Self {
            points,
            has_onset,
            sign,
            kernels,
            variances: Default::default(),
            constant_variance: None,
        };
        curve.variances = [
            curve.scatter(samples, |s| s.x, |p| p.x),
            curve.scatter(samples, |s| s.slope.unwrap_or(0.0), |p| p.slope),
            curve.scatter(samples, |s| s.state.excess_free_energy, |p| p.state.excess_free_energy),
        ];
        if samples.iter().all(|sample| sample.slope.is_some()) {
            curve.integrate();
        }
        Some(curve)
    }

    /// The error of x at the k-th point, from the samples' scatter and the choice of fit.
    pub fn error(&self, k: usize) -> f64 {
        self.kernels[k][0].variance(&self.variances[0]).sqrt().hypot(self.points[k].shifts[0])
    }

    /// κ dx/dt at each point. It is positive where the fixed point is stable, and is of order 1 whatever the axis.
    pub fn margins(&self) -> Vec<Estimate> {
        let margin = |(point, kernels): (&Point, &[Kernel; 2])| Estimate {
            value: point.sensitivity * point.dx_dt,
            error: point.sensitivity.abs()
                * kernels[1].variance(&self.variances[0]).sqrt().hypot(point.shifts[1]),
        };
        self.points.iter().zip(&self.kernels).map(margin).collect()
    }

    /// The variance of the difference in f between two points at one x. If one of them is `None`, it is on another curve.
    pub fn free_energy_variance(&self, [from, to]: [Option<usize>; 2]) -> f64 {
        let Some(constant) = self.constant_variance else {
            let each = [from, to].into_iter().flatten();
            return each.map(|k| self.kernels[k][0].variance(&self.variances[2])).sum();
        };
        // δ ∫ D dx = ∫ δD dx − ∫ δx dD
        let (mut of_x, mut of_slope, mut shift) = (Kernel::default(), Kernel::default(), 0.0);
        for k in from.unwrap_or(0)..to.unwrap_or(self.points.len() - 1) {
            let [here, next] = [&self.points[k], &self.points[k + 1]];
            of_x.add(&self.kernels[k][0], next.slope - here.slope);
            of_slope.add(&self.kernels[k][0], next.x - here.x);
            shift += here.shifts[0] * (next.slope - here.slope);
        }
        let constant = if from.and(to).is_some() { 0.0 } else { constant };
        of_x.variance(&self.variances[0])
            + of_slope.variance(&self.variances[1])
            + shift * shift
            + constant
    }

    /// The variance of each sample's `value`, from its residual about the `fitted` curve.
    fn scatter(
        &self,
        samples: &[Sample],
        value: fn(&Sample) -> f64,
        fitted: fn(&Point) -> f64,
    ) -> Vec<f64> {
        let variance = |(i, sample): (usize, &Sample)| {
            let k = self
                .points
                .partition_point(|p| p.coordinate < sample.coordinate)
                .clamp(1, self.points.len() - 1);
            let [p, q] = [&self.points[k - 1], &self.points[k]];
            let share = (sample.coordinate - p.coordinate) / (q.coordinate - p.coordinate);
            let residual = value(sample) - fitted(p) - share * (fitted(q) - fitted(p));
            // A sample pulls the fit towards itself.
            residual * residual / (1.0 - self.kernels[k][0].weight(i)).max(0.1)
        };
        samples.iter().enumerate().map(variance).collect()
    }

    /// Replaces f by the integral of ∂f/∂x. Its constant is 0 at the uniform point, or else fits the measured f.
    fn integrate(&mut self) {
        let mut integral = vec![0.0];
        for pair in self.points.windows(2) {
            let step = pair[0].slope.midpoint(pair[1].slope) * (pair[1].x - pair[0].x);
            integral.push(integral[integral.len() - 1] + step);
        }
        let gaps = Vec::from_iter(
            (self.points.iter().zip(&integral)).map(|(p, f)| p.state.excess_free_energy - f),
        );
        let variances =
            Vec::from_iter(self.kernels.iter().map(|k| k[0].variance(&self.variances[2]) + 1e-24));
        let total: f64 = variances.iter().map(|variance| 1.0 / variance).sum();
        let (mut mean, mut constant) = (Kernel::default(), 0.0);
        for k in (0..gaps.len()).filter(|_| !self.has_onset) {
            mean.add(&self.kernels[k][0], 1.0 / (variances[k] * total));
            constant += gaps[k] / (variances[k] * total);
        }
        self.constant_variance = Some(mean.variance(&self.variances[2]));
        let is_contradicted = |k: &usize| {
            let variance = variances[*k] + self.free_energy_variance([None, Some(*k)]);
            (gaps[*k] - constant).abs()
                > CONTRADICTION * variance.sqrt() + 1e-3 * integral[*k].abs()
        };
        if 4 * (0..gaps.len()).step_by(Self::POINTS_PER_STEP).filter(is_contradicted).count()
            * Self::POINTS_PER_STEP
            > gaps.len()
        {
            self.constant_variance = None;
            return;
        }
        for (point, f) in self.points.iter_mut().zip(integral) {
            point.state.excess_free_energy = constant + f;
        }
    }
}

/// Whether a `sample` has a κ like those of its neighbours among `all`, which are in order. Where κ falls away, x runs off to
/// infinity, and no polynomial follows it.
fn is_well_placed(sample: &Sample, all: &[Sample], spacing: f64) -> bool {
    let [first, end] = [-4.0, 4.0]
        .map(|steps| all.partition_point(|s| s.coordinate < sample.coordinate + steps * spacing));
    let mut near = Vec::from_iter(
        all[first..end].iter().step_by((end - first).div_ceil(64)).map(|s| s.sensitivity.abs()),
    );
    near.sort_by(f64::total_cmp);
    let typical = near[3 * near.len() / 4];
    (typical / 5.0..typical * 5.0).contains(&sample.sensitivity.abs())
}
