//! Where a method stops finding the groups, measured from its results alone.
//!
//! The data are an order parameter y, which is 0 when nothing is found and 1 when everything is,
//! on several graphs at each value of a control x. No formula for the threshold enters.

pub mod temperature;

mod condensation;
mod continuous;
mod differential_evolution;
mod fit;
mod jump;
mod scaling;
mod step;

pub use condensation::condensation;
pub use jump::FEWEST_RUNS;
pub use scaling::{Scaling, extrapolate};
pub use step::{Step, steepest_steps};

/// An order parameter of this much is an overlap of about 0.5.
const HIGHEST_FLOOR: f64 = 0.25;

/// The runs at one value of the control.
#[derive(Clone, Debug)]
pub struct Point {
    /// The control.
    pub x: f64,
    /// The order parameter on each graph. There is at least one.
    pub runs: Vec<f64>,
}

/// A place where the curve passes between finding the groups and finding nothing.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// Whether the groups are found above it, and not below.
    pub rising: bool,
    /// The swept values on either side, in increasing order.
    pub between: [f64; 2],
    /// Where it is, unless there are too few points nearby for an honest error.
    pub estimate: Option<Estimate>,
    /// Whether the order parameter is seen to jump there.
    pub is_abrupt: bool,
}

/// A measurement.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The best value.
    pub value: f64,
    /// About one standard deviation, with the choice of fit and the finite size included.
    pub error: f64,
}

impl Estimate {
    /// The mean of some values, and their standard deviation.
    fn of_sample(values: impl IntoIterator<Item = f64>) -> Self {
        let sample = Point { x: 0.0, runs: values.into_iter().collect() };
        Self { value: sample.mean(), error: sample.variance().sqrt() }
    }
}

impl Point {
    /// The mean of the runs.
    pub fn mean(&self) -> f64 {
        self.runs.iter().sum::<f64>() / self.runs.len() as f64
    }

    /// The variance of the runs, which is 0 if there is only one.
    fn variance(&self) -> f64 {
        let (mean, count) = (self.mean(), self.runs.len() as f64);
        self.runs.iter().map(|y| (y - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0)
    }

    fn variance_of_mean(&self) -> f64 {
        self.variance() / self.runs.len() as f64
    }

    /// Whether the mean is well clear of the noise `floor`.
    pub fn is_ordered(&self, floor: f64) -> bool {
        self.mean() > 2.0 * floor
    }
}

/// What a finite size does to the order parameter.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    /// The most that chance gives where there is nothing to find.
    pub floor: f64,
    /// About what is left of it at a threshold, where on an infinite graph it would be zero.
    pub tail: f64,
    /// About how far the threshold itself is shifted, as the rise of the order parameter over that distance.
    pub shift: f64,
}

impl Noise {
    /// That of the theory. Its floor is what a run that is capped at a threshold has left.
    pub const IN_THE_LIMIT: Self = Self { floor: 5e-3, tail: 0.0, shift: 0.0 };

    /// Near a threshold each of the q − 1 unstable modes fluctuates by about n^(−1/2). The floor's
    /// second term is the mutual information of unrelated labels.
    pub fn of_size(nodes: usize, groups: usize) -> Self {
        let (n, q) = (nodes as f64, groups as f64);
        let floor = 3.0 / n.sqrt() + (q - 1.0).powi(2) / (n * libm::log(q));
        let fluctuation = (q - 1.0) / n.sqrt();
        // From five groups on the transition is abrupt, and fluctuations carry BP further past it.
        Self {
            floor,
            tail: 1.5 * fluctuation,
            shift: fluctuation * if groups < 5 { 1.0 } else { 1.6 },
        }
    }

    /// The same for the NMI of a method's labels. An eigenvalue must stand clear of a finite graph's bulk before its vector
    /// is of use, so such curves end early: by about 2.5 fluctuations, for the non-backtracking matrix and the Bethe Hessian.
    pub fn of_labels(self) -> Self {
        Self { shift: 1.7 * self.tail, ..self }
    }

    /// Whether the floor covers so much of a curve that no threshold can be placed. The curve would
    /// seem to end where most nodes are still labelled correctly.
    pub fn hides_thresholds(self) -> bool {
        self.floor > HIGHEST_FLOOR
    }
}

/// The most NMI that unrelated labels score, on average over so many `runs`. Their mutual information is
/// χ²/2n with (q − 1)² degrees of freedom, and this allows four of its standard deviations. That law is a
/// quarter too low where groups have few nodes.
pub fn chance_nmi(nodes: f64, groups: usize, runs: usize) -> f64 {
    let (q, freedom) = (groups as f64, (groups as f64 - 1.0).powi(2));
    (1.25 * freedom + 4.0 * (2.0 * freedom / runs as f64).sqrt()) / (2.0 * nodes * libm::log(q))
}

/// The crossings of a curve whose points are in increasing order of x. Structure can be strong at
/// either end of an axis, so there are up to two.
pub fn crossings(curve: &[Point], noise: Noise) -> Vec<Crossing> {
    let floor = noise.floor;
    let Some(null) = null_stretch(curve, floor) else { return Vec::new() };
    // Each side is read from the middle of that stretch outwards.
    let middle = (null.start + null.end - 1) / 2;
    let below: Vec<&Point> = curve[..=middle].iter().rev().collect();
    let above: Vec<&Point> = curve[middle..].iter().collect();
    let sides = [(below, middle + 1 - null.start, false), (above, null.end - middle, true)];

    let crossing = |(side, first, rising): (Vec<&Point>, usize, bool)| {
        side[first..].iter().find(|point| point.is_ordered(floor))?;
        let (inner, outer) = (side[first - 1].x, side[first].x);
        let continuous = continuous::estimate(&side, first, noise);
        let estimate = continuous.or_else(|| jump::estimate(&side, floor));
        let between = [inner.min(outer), inner.max(outer)];
        // A sweep can sink into the noise just before it reaches the threshold.
        let swept = curve[0].x..=curve[curve.len() - 1].x;
        estimate.is_none_or(|e| swept.contains(&e.value)).then_some(Crossing {
            rising,
            between,
            estimate,
            is_abrupt: continuous.is_none() && jump::is_abrupt(&side, floor),
        })
    };
    sides.into_iter().filter_map(crossing).collect()
}

/// The stretch in which points below the floor most outnumber those above it. Near a threshold
/// single points fall either way, and must not count as further crossings.
fn null_stretch(curve: &[Point], floor: f64) -> Option<std::ops::Range<usize>> {
    let (mut best, mut best_lead) = (None, 0);
    let (mut start, mut lead) = (0, 0);
    for (k, point) in curve.iter().enumerate() {
        lead += if point.mean() < floor { 1 } else { -1 };
        if lead < 0 {
            (start, lead) = (k + 1, 0);
        } else if lead > best_lead {
            (best, best_lead) = (Some(start..k + 1), lead);
        }
    }
    best
}
