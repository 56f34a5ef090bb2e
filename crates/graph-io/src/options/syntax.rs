//! How messages write the options that they suggest. A spec has keys, and a command line has flags.

/// An option, by its name in a spec, such as `ignore_signs`.
#[derive(Clone, Copy, Debug)]
pub enum Mention<'a> {
    /// The option itself.
    Name(&'a str),
    /// A switch that is turned on.
    On(&'a str),
    /// The option with a value, or with a placeholder such as `FROM,TO`.
    Value(&'a str, &'a str),
}

/// Writes a [`Mention`] as the user of some interface would. The default is TOML's `key = value`.
#[derive(Clone, Copy, Debug)]
pub struct Syntax(pub fn(Mention) -> String);

impl Default for Syntax {
    fn default() -> Self {
        Self(|mention| match mention {
            Mention::Name(name) => format!("`{name}`"),
            Mention::On(name) => format!("{name} = true"),
            Mention::Value(name, value) => format!("{name} = \"{value}\""),
        })
    }
}

impl Syntax {
    /// Writes [`Mention::Name`].
    pub fn name(self, name: &str) -> String {
        self.0(Mention::Name(name))
    }

    /// Writes [`Mention::On`].
    pub fn on(self, name: &str) -> String {
        self.0(Mention::On(name))
    }

    /// Writes [`Mention::Value`].
    pub fn value(self, name: &str, value: &str) -> String {
        self.0(Mention::Value(name, value))
    }

    /// How to choose the columns of the two ends.
    pub(crate) fn choose_ends(self) -> String {
        self.value("columns", "FROM,TO")
    }

    /// How to choose the column of weights or signs.
    pub(crate) fn choose_weight(self) -> String {
        self.value("columns", "FROM,TO,WEIGHT")
    }

    /// How to choose the column of times.
    pub(crate) fn choose_time(self) -> String {
        self.value("time", "COLUMN")
    }
}
