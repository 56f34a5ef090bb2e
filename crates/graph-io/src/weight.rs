//! Weights. The models have none, so a weight matters only if it is zero or negative.

#[derive(Clone, Copy)]
pub struct Weight {
    pub value: f64,
    /// Whether the file calls it a weight. If not, a zero may be a time or a type.
    pub is_declared: bool,
}

impl Weight {
    pub const ONE: Self = Self::declared(1.0);

    pub const fn declared(value: f64) -> Self {
        Self { value, is_declared: true }
    }

    /// The weight that an edge's field gives, if its name is that of a weight.
    pub fn of_field(name: &str, value: &str) -> Option<Self> {
        let value = match value.trim() {
            _ if !is_weight(name) => return None,
            "-" | "negative" if name.eq_ignore_ascii_case("sign") => -1.0,
            value => amount(value)?,
        };
        Some(Self::declared(value))
    }

    /// Of two fields, such as a weight and a sign, the one that says more.
    pub fn and(self, other: Self) -> Self {
        let rank = |w: Self| (w.value == 0.0, w.value < 0.0, w.value != 1.0);
        if rank(other) > rank(self) { other } else { self }
    }

    /// The weight in a dictionary of NetworkX's, such as `{'weight': 3}`.
    pub fn of_dictionary(text: &str) -> Self {
        let fields = text.split(['{', ',', '}']).filter_map(|field| field.split_once(':'));
        let weights = fields.filter_map(|(name, value)| {
            let value = value.rsplit('(').next()?; // np.float64(3.0)
            let marks = [' ', '\'', '"', ')'];
            Self::of_field(name.trim_matches(marks), value.trim_matches(marks))
        });
        weights.fold(Self::ONE, Self::and)
    }
}

pub fn is_weight(name: &str) -> bool {
    let words = ["weight", "weights", "edge_weight", "w", "value", "sign"];
    words.iter().any(|word| name.eq_ignore_ascii_case(word))
}

/// A number, with a decimal point or a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    let is_numeric = |c: char| c.is_ascii_digit() || "+-.,−".contains(c);
    text.starts_with(is_numeric).then_some(())?;
    text.parse().or_else(|_| text.replace(',', ".").replace('−', "-").parse()).ok()
}

/// A number as a spreadsheet may dress it: `-1,200.50`, `$-3`, `(4)`, `5%`.
pub fn amount(text: &str) -> Option<f64> {
    number(text).or_else(|| {
        let is_dress = |c: char| c.is_whitespace() || ",'’$€£%)".contains(c);
        let bare = text.replace(is_dress, "").replace(['(', '–'], "-");
        number(bare.strip_suffix('-').map_or(bare.clone(), |size| format!("-{size}")).as_str())
    })
}
