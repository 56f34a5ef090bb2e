//! From the times of a file's edges to snapshots.

use bp_core::rounded;
use graph_io::{Clock, Network};

use crate::words::grouped;

/// The most snapshots, and the most nodes in all of them together.
const MOST_SNAPSHOTS: usize = 10_000;
const MOST_NODES: usize = 20_000_000;

const DAY: f64 = 86_400.0;

/// The windows of time that have any edge.
pub struct Windows {
    /// When each begins.
    pub starts: Vec<String>,
    /// Whether empty ones come before it.
    pub gaps: Vec<bool>,
    /// How many are empty.
    pub skipped: usize,
    /// Whether plain numbers were taken as seconds, to measure a duration.
    pub takes_seconds: bool,
    /// For each of the network's events, its window.
    pub of_event: Vec<u32>,
}

impl Windows {
    /// `span` is a number in the units of the times, or a duration such as `1h`. Fails with the reason.
    pub fn new(network: &Network, span: &str) -> Result<Self, String> {
        let (number, clock) = (span.trim().parse::<f64>().ok(), network.clock);
        let duration =
            || humantime::parse_duration(span.trim()).ok().map(|span| span.as_secs_f64());
        let width = number.or_else(duration).filter(|width| width.is_finite() && *width > 0.0);
        let width = width.ok_or("give a number above 0, or a duration such as 30m, 1h or 7d")?;
        if number.is_some() && clock == Clock::Calendar {
            return Err(format!(
                "the times are dates, so give it a unit, such as {span}h or {span}d"
            ));
        }
        let first = network.events.first().map_or(0.0, |event| event.time);
        let origin = if clock == Clock::Calendar { (first / DAY).floor() * DAY } else { 0.0 };

        let (mut used, mut of_event) = (Vec::new(), Vec::with_capacity(network.events.len()));
        for event in &network.events {
            // A time of 0.3 is in the fourth window of 0.1, though the quotient falls short of 3.
            let window = rounded((event.time - origin) / width, 14).floor();
            used.extend((used.last() != Some(&window)).then_some(window));
            of_event.push(used.len() as u32 - 1);
        }
        let most = MOST_SNAPSHOTS.min(MOST_NODES / network.names.len());
        let takes_seconds = clock == Clock::Numbers && number.is_none();
        let unit = match takes_seconds {
            true => {
                ". The times were taken as seconds: in any other unit, give the span as a number"
            }
            false => "",
        };
        if used.len() < 2 {
            return Err(format!(
                "all the edges fall in one window. Use a shorter one, or none{unit}"
            ));
        } else if used.len() > most {
            let (count, most) = (grouped(used.len()), grouped(most));
            return Err(format!(
                "that makes {count} snapshots, and the limit for so many nodes is {most}. Use a longer one{unit}"
            ));
        }
        let name = |window: &f64| match rounded(origin + window * width, 14) {
            time if takes_seconds => of_seconds(time),
            time => clock.show(time),
        };
        let skips = Vec::from_iter(used.windows(2).map(|pair| pair[1] - pair[0] - 1.0));
        Ok(Self {
            starts: used.iter().map(name).collect(),
            gaps: [false].into_iter().chain(skips.iter().map(|&skip| skip > 0.0)).collect(),
            skipped: skips.iter().sum::<f64>() as usize,
            takes_seconds,
            of_event,
        })
    }
}

/// Seconds since 1970 as a date, and those of a shorter count as a day and a time.
fn of_seconds(time: f64) -> String {
    if !(0.0..1e8).contains(&time) {
        return Clock::Calendar.show(time);
    }
    let of_day = Clock::Calendar.show(time % DAY);
    format!(
        "day {} {}",
        (time / DAY).floor() + 1.0,
        of_day.split_once(' ').map_or("00:00", |parts| parts.1)
    )
}
