//! Parameters that a method assumes in place of the true ones.

use crate::keys::{ANY, Key, Kind, NOT_NEGATIVE, Parameters};

pub const PREFIX: &str = "assumed_";

/// Each stands in for the graph's key of the same name.
pub static ASSUMED: [&Key; 9] = [
    &Key::new("assumed_sizes", "assumed *n*_{*a*}", "assumed sizes", Kind::Array(1)),
    &Key::new("assumed_matrix", "assumed *c*_{*ab*}", "assumed matrix", Kind::Array(2)),
    &Key::new("assumed_degree", "*c*′", "assumed mean degree", NOT_NEGATIVE),
    &Key::new("assumed_c_in", "assumed *c*_{in}", "assumed c_in", NOT_NEGATIVE),
    &Key::new("assumed_c_out", "assumed *c*_{out}", "assumed c_out", NOT_NEGATIVE),
    &Key::new("assumed_ratio", "assumed *c*_{out}/*c*_{in}", "assumed ratio", NOT_NEGATIVE),
    &Key::new("assumed_difference", "assumed *c*_{in} − *c*_{out}", "assumed difference", ANY),
    &Key::new("assumed_signal", "*λ*′", "assumed signal", ANY),
    &Key::new("assumed_snr", "assumed *cλ*^{2}", "assumed signal-to-noise ratio", ANY),
];

pub fn is_any_in(options: &Parameters) -> bool {
    ASSUMED.iter().any(|key| options.has(key))
}
