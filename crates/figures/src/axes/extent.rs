//! The range of an axis, and the round numbers to mark along it.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::Text;

/// How values are spaced along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Evenly.
    Linear,
    /// By their logarithms.
    Log,
}

impl Scale {
    /// The scaled value, which is linear in the position along the axis.
    pub(crate) fn apply(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.log10(),
        }
    }
}

/// An axis's range in scaled values: on a log axis, the logarithms of its ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub scale: Scale,
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
}

pub(crate) struct Tick {
    /// From 0 at the low end to 1 at the high end.
    pub fraction: f64,
    pub label: Option<Text>,
}

impl Extent {
    /// The range of `scaled` values, widened at each end by the fraction `padding`.
    pub fn around(scale: Scale, scaled: impl Iterator<Item = f64>, padding: f64) -> Self {
        let ends = scaled.filter(|v| v.is_finite()).map(|v| (v, v));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let is_point = high - low <= 1e-9 * high.abs();
        let margin = if is_point { 0.5f64.max(0.1 * high.abs()) } else { padding * (high - low) };
        Self { scale, low: low - margin, high: high + margin, is_whole: false }
    }

    /// The same middle, with at least this length.
    pub fn widened(self, length: f64) -> Self {
        let margin = (length - self.length()).max(0.0) / 2.0;
        Self { low: self.low - margin, high: self.high + margin, ..self }
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    /// How far along the axis a scaled value lies.
    pub fn fraction(self, scaled: f64) -> f64 {
        (scaled - self.low) / (self.high - self.low)
    }

    /// The ticks of an axis that is `room` font sizes long.
    pub fn ticks(self, room: f64) -> Vec<Tick> {
        let decades = self.high - self.low;
        let mut ticks = match self.scale {
            Scale::Linear => self.linear_ticks(self.low, self.high, room),
            Scale::Log if decades < 0.45 => {
                self.linear_ticks(10f64.powf(self.low), 10f64.powf(self.high), room)
            }
            Scale::Log => self.log_ticks(room),
        };
        ticks.retain(|tick| (-1e-9..=1.0 + 1e-9).contains(&tick.fraction));
        // A log scale crowds its labels unevenly, so any that would touch the one before is dropped.
        let mut taken = f64::MIN;
        for tick in ticks.iter_mut().filter(|_| self.scale == Scale::Log) {
            let (at, half) =
                (tick.fraction * room, tick.label.as_ref().map_or(0.0, Text::width) / 2.0);
            tick.label.take_if(|_| at - half < taken + 0.4);
            taken = if tick.label.is_some() { at + half } else { taken };
        }
        ticks
    }

    fn linear_ticks(self, low: f64, high: f64, room: f64) -> Vec<Tick> {
        let mut values =
            RangedCoordf64::from(low..high).key_points((room / 2.2).clamp(5.0, 9.0) as usize);
        values.retain(|value| !self.is_whole || (value - value.round()).abs() < 1e-6);
        let step = values.get(1).map_or(high - low, |second| second - values[0]);
        let decimals = (-(step * 1.001).log10().floor()).max(0.0) as usize;
        let label = |value: f64| {
            // Going through decimal digits removes the rounding of repeated addition.
            let value = format!("{value:.decimals$}").parse::<f64>().unwrap_or(value) + 0.0;
            match decimals > 4 || step >= 1e4 {
                true => Text::number(value),
                false => Text::plain(&format!("{value:.decimals$}").replace('-', "−")),
            }
        };
        let mut labels: Vec<Option<Text>> =
            values.iter().map(|&value| Some(label(value))).collect();
        if labels.iter().flatten().map(|label| label.width() + 0.6).sum::<f64>() > room {
            labels.iter_mut().skip(1).step_by(2).for_each(|label| *label = None);
        }
        values.into_iter().zip(labels).map(|(value, label)| self.tick(value, label)).collect()
    }

    fn log_ticks(self, room: f64) -> Vec<Tick> {
        let decades = self.high - self.low;
        let stride = (3.0 * decades / room).ceil() as i32;
        let mut ticks = Vec::new();
        for power in self.low.floor() as i32..=self.high.ceil() as i32 {
            for digit in 1..if stride == 1 { 10 } else { 2 } {
                let value: f64 = format!("{digit}e{power}").parse().expect("it is a number");
                let is_named = (digit == 1 && power % stride == 0)
                    || (decades < room / 8.5 && [2, 5].contains(&digit))
                    || (decades < 0.9 && digit < 6);
                ticks.push(self.tick(value, is_named.then(|| Text::number(value))));
            }
        }
        ticks
    }

    fn tick(self, value: f64, label: Option<Text>) -> Tick {
        Tick { fraction: self.fraction(self.scale.apply(value)), label }
    }
}

/// The width of the widest label, in font sizes.
pub(crate) fn widest(ticks: &[Tick]) -> f64 {
    ticks.iter().flat_map(|tick| &tick.label).map(Text::width).fold(0.0, f64::max)
}
