//! The ways in which graphs depart from the plain block model.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Features: u16 {
        const DIRECTIONS = 1;
        /// Signs or weights.
        const MARKS = 1 << 1;
        const SNAPSHOTS = 1 << 2;
        const HEAVY_TAIL = 1 << 3;
        /// Every node has the same degree.
        const REGULAR = 1 << 4;
        /// The labels have no bearing on the edges.
        const NO_GROUPS = 1 << 5;
        /// It is a user's network, whose model is unknown.
        const FILE = 1 << 6;
        /// Each node has a document.
        const TEXT = 1 << 7;
        /// Some links are missing or false.
        const LINK_ERRORS = 1 << 8;
        /// Each node shows a label, which may be wrong.
        const NOISY_LABELS = 1 << 9;
        /// Each node has the Gaussian features of the contextual model.
        const NODE_FEATURES = 1 << 10;
    }
}

impl Features {
    /// Those that give BP several kinds of arc.
    pub const ARC_KINDS: Self = Self::DIRECTIONS.union(Self::MARKS).union(Self::SNAPSHOTS);

    /// Those that leave the degrees free of the groups.
    pub const ANY_DEGREES: Self = Self::HEAVY_TAIL.union(Self::FILE);

    /// Those that enter a node's prior.
    pub const METADATA: Self = Self::NOISY_LABELS.union(Self::NODE_FEATURES);

    /// Whether the posterior is that of a plain block model.
    pub fn is_plain(self) -> bool {
        !self.intersects(Self::ARC_KINDS | Self::ANY_DEGREES)
    }
}
